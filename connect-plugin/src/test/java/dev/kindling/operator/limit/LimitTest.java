package dev.kindling.operator.limit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.testing.Comparison;
import dev.kindling.testing.MemoryPressure;
import dev.kindling.testing.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LimitTest {
  private static final String TOP = "KindlingTakeOrderedAndProject";
  private static final String ROWS =
      "(SELECT id, nullif(pmod(xxhash64(id), 300), 7) AS k, concat('a long start ', id % 11) AS s"
          + " FROM range(0, 20000, 1, 3))";

  private static final Comparison SESSIONS = new Comparison();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id, s FROM edge ORDER BY x DESC, w, id LIMIT 1",
        "SELECT id + 1, s FROM %s ORDER BY s DESC, k NULLS LAST, id LIMIT 100 OFFSET 30",
        "SELECT id FROM %s ORDER BY -id LIMIT 2500",
        "SELECT id FROM %s ORDER BY id LIMIT 1500 OFFSET 1030",
        "SELECT id FROM %s ORDER BY k, id LIMIT 3000 OFFSET 16900",
        "SELECT id FROM %s WHERE k > 300 ORDER BY k LIMIT 5"
      })
  void topNGivesSparksRowsOnTheDriverAndInATask(String query) {
    String sql = query.formatted(ROWS);
    SESSIONS.assertSame(TOP, sql);
    SESSIONS.assertSame(TOP, "SELECT spark_partition_id(), * FROM (" + sql + ")");
  }

  @Test
  void collectingATopNShufflesNothing() {
    Outcome collected =
        SESSIONS.assertSame(TOP, "SELECT * FROM " + ROWS + " ORDER BY k, id LIMIT 7");
    assertThat(Comparison.metric(collected, "shuffleRecordsWritten")).isZero();
    assertThat(collected.rows()).hasSize(7);
  }

  @Test
  void topNRaisesTheErrorsOfKeysThatSparkCompares() {
    assertThat(
            SESSIONS
                .assertSame(
                    TOP, "SELECT id FROM range(0, 9, 1, 2) WHERE id < 1 ORDER BY 1 / id LIMIT 3")
                .error())
        .isNull();
    assertThat(
            SESSIONS
                .assertSame(
                    TOP,
                    "SELECT id FROM range(0, 9, 1, 2) WHERE id % 8 = 0 ORDER BY 1 / id LIMIT 3")
                .error())
        .isNotNull();
    assertThat(
            SESSIONS
                .assertSame(
                    TOP, "SELECT id FROM range(30) WHERE id < 9 ORDER BY -id, 1 / id LIMIT 20")
                .error())
        .isNull();
    assertThat(
            SESSIONS
                .assertSame(
                    TOP,
                    "SELECT id FROM range(0, 3000, 1, 1) ORDER BY id * 0, 1 / (id - 2500) DESC"
                        + " LIMIT 1")
                .error())
        .isNotNull();
  }

  @Test
  void topNSpills() {
    MemoryPressure.takeSpilledBytes();
    SESSIONS.assertSame(
        TOP,
        "SELECT id FROM range(0, 90000, 1, 1) WHERE hog(id) >= 0 ORDER BY xxhash64(id) LIMIT"
            + " 20000");
    assertThat(MemoryPressure.takeSpilledBytes()).isPositive();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "LIMIT 1 OFFSET 1023",
        "LIMIT 2000 OFFSET 1500",
        "OFFSET 12000",
        "LIMIT 5 OFFSET 20000"
      })
  void limitsAndOffsetsCutWithinBatches(String clause) {
    SESSIONS.assertSame(
        "KindlingGlobalLimit",
        "SELECT * FROM (SELECT id, s FROM edge " + clause + ") WHERE id <> 5");
  }

  @Test
  void aLimitReadsNoFurtherThanItMust() {
    Outcome outcome =
        SESSIONS.assertSame(
            "KindlingLocalLimit",
            "SELECT sum(v) FROM (SELECT 1 / (id - 20) AS v FROM range(0, 1000000000000, 1, 1) LIMIT"
                + " 10)");
    assertThat(outcome.error()).isNull();
  }
}
