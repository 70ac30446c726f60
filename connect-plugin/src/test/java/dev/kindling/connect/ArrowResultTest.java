package dev.kindling.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.spark.Scala;
import dev.kindling.testing.LocalSpark;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connect.execution.SparkConnectPlanExecution;
import org.apache.spark.sql.util.ArrowUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objenesis.ObjenesisStd;
import scala.Tuple2;
import scala.reflect.ClassTag;

/** The Arrow batches of a result, made by the calls that a Connect server makes. */
class ArrowResultTest {
  private static final String TABLE =
      """
      SELECT id, if(id % 3 = 0, NULL, concat('v', id % 40)) AS s, id / 7 AS x,
        cast(id - 900 AS decimal(30, 2)) AS p, timestamp_seconds(id) AS t, array(id, NULL) AS a
      FROM range(0, 5000, 1, 1)""";

  @TempDir static Path folder;

  @BeforeAll
  static void write() {
    LocalSpark.stock().sql(TABLE).write().mode("overwrite").parquet(folder.toString());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM t",
        "SELECT s, id + 1, id + 1 FROM t WHERE id % 5 > 0",
        "SELECT * FROM t WHERE id * 2 = 7",
        "SELECT * FROM t ORDER BY s, id DESC",
        "SELECT if(id % 2 = 0, NULL, make_interval(0, 0, 0, int(id))), s, NULL FROM t ORDER BY id"
      })
  void aResultIsFilledFromVectorsAndIsSparks(String sql) {
    RDD<Tuple2<byte[], Object>> batches = arrow(table(LocalSpark.session()), sql);

    assertThat(takesRows(batches)).isFalse();
    assertThat(collect(batches)).isEqualTo(collect(arrow(table(LocalSpark.stock()), sql)));
  }

  @Test
  void soIsAWholeCachedTable() {
    List<String> expected = collect(arrow(table(LocalSpark.stock()), "TABLE t"));
    SparkSession spark = table(LocalSpark.session());
    spark.sql("CACHE TABLE t");
    try {
      RDD<Tuple2<byte[], Object>> batches = arrow(spark, "TABLE t");

      assertThat(takesRows(batches)).isFalse();
      assertThat(collect(batches)).hasSize(4).isEqualTo(expected);
    } finally {
      spark.sql("UNCACHE TABLE t");
    }
  }

  @Test
  void aFailedTaskGivesSparksErrorAndFreesItsMemory() {
    long before = ArrowUtils.rootAllocator().getAllocatedMemory();
    var batches = arrow(table(LocalSpark.session()), "SELECT s, 7 div (id - 4000) FROM t");

    assertThat(takesRows(batches)).isFalse();
    assertThatThrownBy(() -> collect(batches)).hasMessageContaining("DIVIDE_BY_ZERO");
    assertThat(ArrowUtils.rootAllocator().getAllocatedMemory()).isEqualTo(before);
  }

  private static SparkSession table(SparkSession spark) {
    spark.read().parquet(folder.toString()).createOrReplaceTempView("t");
    return spark;
  }

  @SuppressWarnings({"unchecked", "rawtypes"})
  private static RDD<Tuple2<byte[], Object>> arrow(SparkSession spark, String sql) {
    var query = spark.sql(sql);
    // The converter needs nothing of the request that the constructor asks for.
    var converter =
        new ObjenesisStd()
            .newInstance(SparkConnectPlanExecution.class)
            .rowToArrowConverter(query.schema(), 1500, 1 << 20, "Asia/Tokyo", false, false);
    RDD<InternalRow> rows = query.queryExecution().executedPlan().execute();
    return rows.mapPartitionsInternal(converter, false, (ClassTag) Scala.tag(Tuple2.class));
  }

  private static boolean takesRows(RDD<?> batches) {
    return batches.dependencies().head().rdd().elementClassTag().runtimeClass() != Batch.class;
  }

  private static List<String> collect(RDD<Tuple2<byte[], Object>> batches) {
    return batches.toJavaRDD().collect().stream()
        .map(batch -> batch._2() + " rows, " + UUID.nameUUIDFromBytes(batch._1()))
        .toList();
  }
}
