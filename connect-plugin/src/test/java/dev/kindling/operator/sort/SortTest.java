package dev.kindling.operator.sort;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.kernels.sort.SortField;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.testing.Comparison;
import dev.kindling.testing.MemoryPressure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskContext$;
import org.apache.spark.TaskKilledException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SortTest {
  private static final String SORT = "KindlingSort";
  private static final String ROWS =
      "SELECT id, pmod(xxhash64(id), 1000) AS k, concat('row ', pmod(xxhash64(id, 1), 7)) AS s FROM"
          + " range(0, 60000, 1, 1)";

  private static final Comparison SESSIONS = new Comparison();

  @Test
  void sortsStablyByAnyKeys() {
    Random random = new Random(1);
    List<String> keys =
        new ArrayList<>(
            List.of("b y h i k l f x z p q w d ts nt ym dt s c -z length(s) binary(s)".split(" ")));
    Collections.shuffle(keys, random);
    for (int i = 0; i < keys.size(); i += 3) {
      String order =
          keys.subList(i, Math.min(i + 3, keys.size())).stream()
              .map(
                  key ->
                      key
                          + (random.nextBoolean() ? " DESC" : "")
                          + (random.nextBoolean() ? " NULLS FIRST" : " NULLS LAST"))
              .collect(Collectors.joining(", "));
      SESSIONS.assertSame(
          SORT,
          "SELECT id, s, w, array(c, s) FROM edge "
              + (i % 2 == 0 ? "ORDER" : "SORT")
              + " BY "
              + order);
    }
  }

  @Test
  void aCancelledTaskStopsReadingItsSortedRows() {
    int rows = 3 * Batch.MAX_ROWS;
    Batch zeros = new Batch(rows, new FlatVector(ValueType.LONG, rows, new long[rows], null));
    var sort =
        new ExternalSort(
            BatchIterator.over(zeros),
            List.of(ValueType.LONG),
            List.of(new SortField(0, true, true)),
            Long.MAX_VALUE);
    TaskContext task = TaskContext$.MODULE$.empty();
    TaskContext$.MODULE$.setTaskContext(task);
    try {
      assertThat(sort.next()).isNotNull();
      task.markInterrupted("cancelled");
      assertThatThrownBy(sort::next).isInstanceOf(TaskKilledException.class);
    } finally {
      TaskContext$.MODULE$.unset();
    }
  }

  @Test
  void raisesTheErrorOfALaterKeyOnlyForRowsThatTie() {
    assertThat(
            SESSIONS
                .assertSame(SORT, "SELECT id, k FROM edge SORT BY id DESC, (1 / k) * (1 / k)")
                .error())
        .isNull();
    assertThat(SESSIONS.assertSame(SORT, "SELECT id, k FROM edge SORT BY c, 1 / k").error())
        .isEqualTo("DIVIDE_BY_ZERO");
    assertThat(
            SESSIONS
                .assertSame(SORT, "SELECT id FROM range(9) WHERE id < 1 SORT BY 1 / id")
                .error())
        .isEqualTo("DIVIDE_BY_ZERO");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM (%s) WHERE hog(id) >= 0 SORT BY k DESC, s",
        "SELECT *, repeat(s, 60) FROM (SELECT *, repeat(s, 60) FROM (%s) WHERE hog(id) >= 0 SORT BY"
            + " s)",
        "SELECT * FROM (%s) WHERE squeeze(id %% 25000) >= 0 SORT BY k",
        "SELECT *, squeeze(id %% 25000) FROM (SELECT * FROM (%s) SORT BY k)"
      })
  void staysStableWhenItSpills(String query) {
    MemoryPressure.takeSpilledBytes();
    SESSIONS.assertSame(SORT, query.formatted(ROWS));
    assertThat(MemoryPressure.takeSpilledBytes()).isPositive();
  }

  @Test
  void declinesKeysThatDoNotOrderAsBytes() {
    SESSIONS.assertDeclined(
        "ordering by a value of type STRING COLLATE UTF8_LCASE is not supported",
        "SELECT s FROM edge WHERE id < 9 SORT BY s COLLATE UTF8_LCASE");
    SESSIONS.assertDeclined(
        "ordering by a value of type ARRAY<INT> is not supported",
        "SELECT i FROM edge WHERE id < 9 SORT BY array(i)");
  }
}
