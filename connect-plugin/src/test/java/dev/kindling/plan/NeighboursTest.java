package dev.kindling.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.testing.Edge;
import dev.kindling.testing.Edge.Source;
import dev.kindling.testing.LocalSpark;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.python.PythonEvalType;
import org.apache.spark.api.python.SimplePythonFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.classic.UDFRegistration;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.python.ArrowEvalPythonExec;
import org.apache.spark.sql.execution.python.UserDefinedPythonFunction;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.PythonUserDefinedType;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark's operators and sources that act otherwise next to one of Kindling's. */
class NeighboursTest {
  private static final String FUSED = "spark.kindling.tier=fused";

  @Test
  void aUnionStillMergesItsChildrensPartitions() {
    SparkSession session = LocalSpark.session(FUSED);
    Dataset<Row> table =
        session.sql("SELECT id, cast(id AS string) AS s FROM range(0, 60, 1, 1)").cache();
    table.createOrReplaceTempView("single");
    try {
      Dataset<Row> counts =
          session.sql(
              "SELECT s, count(*) FROM (SELECT s FROM single WHERE id % 2 = 0"
                  + " UNION ALL SELECT s FROM single WHERE id % 3 = 0) GROUP BY s");

      assertThat(counts.collectAsList()).hasSize(40);
      assertThat(plan(counts).toString()).contains("KindlingFilter").doesNotContain("Exchange");
    } finally {
      table.unpersist();
    }
  }

  @Test
  void anArrowFunctionReadsRowsAsItDoesAboveSparksFilter() {
    SparkSession session = Edge.session(Source.PARQUET, FUSED);
    var code =
        new SimplePythonFunction(new byte[0], Map.of(), List.of(), "python", "3", List.of(), null);
    int arrow = PythonEvalType.SQL_SCALAR_PANDAS_UDF();
    ((UDFRegistration) session.udf())
        .registerPython(
            "f", new UserDefinedPythonFunction("f", code, DataTypes.LongType, arrow, true));

    SparkPlan plan = plan(session.sql("SELECT f(id) FROM edge WHERE k % 2 = 0"));

    assertThat(plan.toString()).contains("KindlingFilter");
    assertThat(plan.find(ArrowEvalPythonExec.class::isInstance).get().supportsColumnar()).isFalse();
  }

  @Test
  void aUserDefinedTypeThatIsStoredAsAnIntegerCanBeTestedForNull(@TempDir Path folder) {
    String files = folder.resolve("codes").toString();
    SparkSession session = LocalSpark.session(FUSED, "spark.sql.adaptive.enabled=false");
    session
        .sql("SELECT nullif(cast(id % 3 AS int), 0) AS code FROM range(0, 9, 1, 1)")
        .write()
        .parquet(files);
    StructType schema =
        new StructType()
            .add("code", new PythonUserDefinedType(DataTypes.IntegerType, "codes.Code", ""));

    Dataset<Row> count = session.read().schema(schema).parquet(files).selectExpr("count(code)");

    assertThat(plan(count).toString()).contains("KindlingAggregate");
    assertThat(count.first().getLong(0)).isEqualTo(6);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"nullif(string(id % 3), 'x')", "id % 3", "decimal(id % 3)", "array(id % 3)"})
  void aUnionOfABucketedAndACachedTableKeepsItsPartitioning(String key, @TempDir Path folder) {
    SparkSession stock = LocalSpark.stock();
    stock
        .range(0, 100)
        .selectExpr(key + " AS k")
        .write()
        .mode("overwrite")
        .option("path", folder + "/a")
        .bucketBy(2, "k")
        .saveAsTable("union_buckets");
    stock.range(100, 200).selectExpr(key + " AS k").write().parquet(folder + "/b");
    Dataset<Row> cached =
        stock.read().parquet(folder + "/b").repartition(2, functions.col("k")).cache();
    try {
      cached.count();
      for (String mode : List.of("off", "auto")) {
        for (boolean adaptive : List.of(true, false)) {
          SparkSession session =
              LocalSpark.session(
                  "spark.kindling.mode=" + mode, "spark.sql.adaptive.enabled=" + adaptive);
          Dataset<Row> other =
              session.read().parquet(folder + "/b").repartition(2, functions.col("k"));
          assertThat(
                  session.table("union_buckets").union(other).groupBy("k").count().collectAsList())
              .as("%s, adaptive %s", mode, adaptive)
              .extracting(row -> row.getLong(1))
              .containsExactlyInAnyOrder(67L, 67L, 66L);
        }
      }
    } finally {
      cached.unpersist();
      stock.sql("DROP TABLE union_buckets");
    }
  }

  private static SparkPlan plan(Dataset<Row> query) {
    return query.queryExecution().executedPlan();
  }
}
