package dev.kindling.operator.union;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.testing.LocalSpark;
import dev.kindling.testing.Outcome;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnionTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          KindlingUnion    | SELECT id + 1 AS k FROM range(0, 9, 1, 2) UNION ALL SELECT nullif(id, 2) FROM range(0, 9, 1, 3)
          KindlingUnion    | SELECT k, count(*) FROM (SELECT DISTINCT id % 7 AS k FROM range(99) UNION ALL SELECT DISTINCT id % 9 FROM range(99)) GROUP BY k
          KindlingUnion    | SELECT max(id) FROM range(0, 9, 1, 1) UNION ALL SELECT min(id) FROM range(0, 9, 1, 1)
          KindlingCoalesce | SELECT /*+ COALESCE(2) */ id + 1 FROM range(0, 99, 1, 5)
          KindlingCoalesce | SELECT count(*) FROM (SELECT /*+ COALESCE(1) */ id FROM range(0))
          """)
  void rowsAreInSparksPartitions(String operator, String query) {
    String sql = "SELECT *, spark_partition_id() FROM (" + query + ")";
    Outcome outcome =
        Outcome.of(
            LocalSpark.session("spark.kindling.tier=fused", "spark.sql.adaptive.enabled=false"),
            sql);
    outcome.assertSameInOrderAs(
        Outcome.of(LocalSpark.stock("spark.sql.adaptive.enabled=false"), sql), sql);
    assertThat(outcome.plan().toString()).contains(operator);
  }
}
