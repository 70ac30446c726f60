package dev.kindling.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.exec.KindlingExec;
import dev.kindling.kernels.Engine;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.plan.PlanReport;
import dev.kindling.testing.Edge;
import dev.kindling.testing.LocalSpark;
import dev.kindling.testing.Outcome;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kernels and Spark's code in one operator. */
class BatchProcessorTest {
  private static final String FUSED = "spark.kindling.tier=fused";
  private static final String RATIOS =
      "(SELECT k, sum(k) AS total, 1000 div sum(k) AS ratio FROM (SELECT id % 7 AS k FROM"
          + " range(5000)) GROUP BY k)";

  @ParameterizedTest
  @ValueSource(
      strings = {
        // Spark puts the division off, past the filter or the join that drops its row, or it does
        // not.
        "SELECT * FROM " + RATIOS + " WHERE total > 0",
        "SELECT * FROM " + RATIOS + " WHERE total > 0 AND ratio < 5",
        "SELECT * FROM " + RATIOS + " WHERE total >= 0",
        "SELECT * FROM " + RATIOS + " WHERE ratio < 5",
        "SELECT /*+ BROADCAST(o) */ * FROM " + RATIOS + " JOIN range(1, 9) o ON k = o.id",
        "SELECT /*+ BROADCAST(o) */ * FROM " + RATIOS + " JOIN range(0, 9) o ON k = o.id",
        "SELECT /*+ BROADCAST(o) */ * FROM (SELECT id % 5 AS k, 100 div (id % 5) AS v FROM"
            + " range(3000) WHERE id % 7 < 6) JOIN range(1, 9) o ON k = o.id",
        "SELECT /*+ BROADCAST(o) */ * FROM (SELECT id % 5 AS k, int(if(id % 5 = 0, 'x', '1')) +"
            + " hash(id) % 2 AS v FROM range(3000)) JOIN range(1, 9) o ON k = o.id AND v < o.id",
        // The first row that fails decides, whoever computes it.
        "SELECT 1 div (id - 700), int(concat(if(id = 600, 'x', ''), '1')) FROM range(0, 1000, 1,"
            + " 1)",
        "SELECT 1 div (id - 500), int(concat(if(id = 600, 'x', ''), '1')) FROM range(0, 1000, 1,"
            + " 1)",
        "SELECT id FROM range(0, 1000, 1, 1) WHERE id > 1 AND md5(string(id)) > '' AND id <> 5 AND"
            + " 1 div (id - 5) < 2",
        "SELECT INTERVAL '100' YEAR / id FROM range(3)",
        "SELECT id, named_struct('a', array(id)), map(id, 1.5), 7, 'c', array(1), NULL FROM"
            + " range(2500) WHERE id % 3 = 1",
        "SELECT id + (SELECT max(id) FROM range(9)), (SELECT min(id) FROM range(9)) FROM range(50)"
            + " WHERE id > (SELECT avg(id) FROM range(70))",
        "SELECT id + (SELECT max(id) FROM range(0)) FROM range(50)",
      })
  void givesSparksRowsOrItsError(String sql) {
    for (String adaptive :
        List.of("spark.sql.adaptive.enabled=true", "spark.sql.adaptive.enabled=false")) {
      long before = Engine.shared().stats().get("blocks_reevaluated") + rows("fused");
      Outcome actual = Outcome.of(LocalSpark.session(FUSED, adaptive), sql);
      assertThat(
              actual.error() != null
                  || Engine.shared().stats().get("blocks_reevaluated") + rows("fused") > before)
          .as("a kernel ran")
          .isTrue();
      actual.assertSameAs(Outcome.of(LocalSpark.stock(adaptive), sql), sql);
    }
  }

  @Test
  void largeComputedValuesComeInSmallBatches() {
    SparkPlan plan =
        LocalSpark.session(FUSED)
            .sql(
                "SELECT id + 1, repeat(repeat(string(id % 5), 1000), 300) FROM range(0, 200, 1, 1)"
                    + " WHERE id % 2 = 0")
            .queryExecution()
            .executedPlan();
    List<Integer> sizes =
        KindlingExec.batches(plan.children().head()).toJavaRDD().map(Batch::size).collect();
    assertThat(sizes).allMatch(rows -> rows <= 1 + Batch.MAX_BYTES / 300_000);
    assertThat(sizes.stream().mapToInt(rows -> rows).sum()).isEqualTo(100);
  }

  @Test
  void twoGigabytesOfComputedKeysAreGrouped() {
    String sql =
        "SELECT length(p), count(*) FROM (SELECT repeat(repeat(string(id % 5), 1000), 1000) p FROM"
            + " range(0, 2048, 1, 1)) GROUP BY p";
    assertThat(LocalSpark.session().sql(sql).collectAsList())
        .extracting(Row::toString)
        .containsExactlyInAnyOrder(
            "[1000000,410]", "[1000000,410]", "[1000000,410]", "[1000000,409]", "[1000000,409]");
  }

  @Test
  void rowsThatSparksCodeEvaluatesAreCounted() {
    long before = rows("spark");
    LocalSpark.session(FUSED).sql("SELECT max(bin(id)) FROM range(6000)").collectAsList();
    assertThat(rows("spark") - before).isEqualTo(6000);
  }

  @Test
  void aRuntimeBloomFilterRunsOnKernels() {
    String[] settings = {
      FUSED,
      "spark.sql.autoBroadcastJoinThreshold=-1",
      "spark.sql.optimizer.runtime.bloomFilter.applicationSideScanSizeThreshold=1"
    };
    String sql = "SELECT a.id, b.id FROM edge a JOIN edge b ON a.l = b.l WHERE b.id % 1000 = 7";
    SparkSession session = Edge.session(Edge.Source.PARQUET, settings);
    Dataset<Row> query = session.sql(sql);
    Outcome.of(() -> query).assertSameAs(Outcome.of(Edge.stock(settings), sql), sql);
    assertThat(query.queryExecution().executedPlan().toString())
        .containsPattern("KindlingFilter .*might_contain");
    assertThat(PlanReport.of(query.queryExecution().executedPlan()).reasons())
        .noneMatch(reason -> reason.contains("might_contain"));
  }

  private static long rows(String tier) {
    return Engine.shared().stats().get("rows_" + tier);
  }
}
