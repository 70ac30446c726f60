package dev.kindling.operator.join;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.memory.MemoryReservation;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.classic.Dataset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Joins in tasks whose memory is all taken. */
class SpillingJoinTest {
  /** In each table 20,000 rows share the key 0, more than is ever built without a grant. */
  private static final String TABLE =
      """
      CREATE TEMP VIEW %s AS SELECT id, IF(id < %d, 0, NULLIF(pmod(hash(id, %d), 50000), 5)) AS k,
        'text ' || id AS t FROM range(0, %d, 1, 1)
      """;

  private final JoinQueries queries =
      new JoinQueries("spark.sql.shuffle.partitions=1", "spark.sql.autoBroadcastJoinThreshold=-1")
          .setUp(TABLE.formatted("hot", 20_000, 1, 45_000))
          .setUp(TABLE.formatted("cool", 2, 2, 30_000));

  @ParameterizedTest
  @ValueSource(strings = {"INNER", "LEFT", "FULL", "SEMI", "ANTI"})
  void partitionsAreJoinedOnTheirSmallerSides(String kind) {
    String sql =
        "SELECT * FROM hot l %s JOIN cool r ON l.k = r.k AND l.id %% 3 <> r.id %% 3"
            .formatted(kind);
    assertSameWithoutMemory(sql, false);
  }

  @Test
  void aSplitStreamedSideKeepsItsOrder() {
    assertSameWithoutMemory(
        "SELECT /*+ SHUFFLE_HASH(r) */ l.* FROM cool l LEFT JOIN hot r ON l.k = r.k", true);
  }

  /** Long strings make few rows too large, so that all their pairs can be tried. */
  @ParameterizedTest
  @ValueSource(strings = {"INNER", "RIGHT", "FULL", "ANTI"})
  void oneKeyOnBothSidesIsJoinedInBlocks(String kind) {
    queries.setUp(
        """
        CREATE TEMP VIEW wide AS SELECT id, id DIV 5000 AS k, repeat(id || 'x', 300) AS t
        FROM range(0, 1100, 1, 1)
        """);
    String sql =
        """
        SELECT hash(*) FROM wide l %s JOIN wide r
        ON l.k = r.k AND l.id = r.id * 2 - 300 + l.id %% 3 AND (l.id > 5 OR l.t <> r.t)
        """
            .formatted(kind);
    assertSameWithoutMemory(sql, false);
  }

  private void assertSameWithoutMemory(String sql, boolean inOrder) {
    SparkSession.setActiveSession(queries.off);
    List<Integer> expected = hashes(queries.off.sql(sql), false, inOrder);
    SparkSession.setActiveSession(queries.on);
    Dataset<Row> frame = (Dataset<Row>) queries.on.sql(sql);
    assertThat(expected).isNotEmpty();
    assertThat(hashes(frame, true, inOrder).equals(expected)).as(sql).isTrue();
    assertThat(JoinQueries.sum(JoinQueries.nodes(frame), JoinPlan.SPLITS)).as(sql).isPositive();
  }

  private static List<Integer> hashes(
      org.apache.spark.sql.Dataset<Row> frame, boolean starved, boolean inOrder) {
    List<Integer> hashes =
        frame
            .queryExecution()
            .toRdd()
            .toJavaRDD()
            .mapPartitions(
                rows -> {
                  var others = new MemoryReservation(TaskContext.get(), () -> false);
                  for (long step = 1L << 40; starved && step > 0; step /= 2) {
                    others.resize(others.bytes() + step);
                  }
                  List<Integer> all = new ArrayList<>();
                  rows.forEachRemaining(row -> all.add(row.hashCode()));
                  return all.iterator();
                })
            .collect();
    return inOrder ? hashes : hashes.stream().sorted().toList();
  }
}
