package dev.kindling.source.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.bridge.ColumnType;
import dev.kindling.cache.CacheSerializer;
import dev.kindling.kernels.data.Block;
import dev.kindling.spark.Scala;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.metrics.source.CodegenMetrics;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.serializer.KryoSerializer;
import org.apache.spark.serializer.SerializerInstance;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.columnar.CachedBatch;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.columnar.DefaultCachedBatch;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.storage.StorageLevel;
import org.apache.spark.util.SizeEstimator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CacheRoundTripTest {
  private final SparkSession spark = Tables.session();

  @AfterEach
  void uncache() {
    spark.catalog().clearCache();
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 4096, 16384})
  void cornerValuesComeBackBitForBit(int batchSize) {
    assertRoundTrip(Tables.session(Tables.BATCH_SIZE + batchSize).sql(Tables.edge()));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 333, 16384})
  void everyOtherTypeComesBack(int batchSize) {
    assertRoundTrip(Tables.session(Tables.BATCH_SIZE + batchSize).sql(Tables.EXOTIC));
  }

  @Test
  void userDefinedTypesComeBackAtAnyDepth() {
    StructType schema =
        new StructType()
            .add("v", SQLDataTypes.VectorType())
            .add("vs", DataTypes.createArrayType(SQLDataTypes.VectorType()));
    var sparse = Vectors.sparse(9, new int[] {4}, new double[] {-0.0});
    List<Row> rows =
        List.of(
            RowFactory.create(Vectors.dense(1, 2), new Object[] {sparse, null}),
            RowFactory.create(null, null));
    assertRoundTrip(spark.createDataFrame(rows, schema));
  }

  @Test
  void aTableMayHaveHundredsOfColumns() {
    String[] columns =
        IntStream.range(0, 210)
            .mapToObj(
                i -> (i % 3 == 0 ? "string(id * %d)" : "nullif(id %% 7, %d %% 7)").formatted(i))
            .toArray(String[]::new);
    assertRoundTrip(spark.range(150).selectExpr(columns));
  }

  @Test
  void aTableMayHaveNoColumnsOrNoRows() {
    assertThat(spark.range(40_000).drop("id").cache().count()).isEqualTo(40_000);
    assertRoundTrip(spark.range(5).drop("id"));
    assertRoundTrip(spark.range(5).where("id * id = 3").toDF());
  }

  @ParameterizedTest
  @ValueSource(strings = {"MEMORY_ONLY", "MEMORY_ONLY_SER", "DISK_ONLY", "OFF_HEAP"})
  void everyStorageLevelHoldsTheSameRows(String level) {
    Dataset<Row> table = spark.sql(Tables.EXOTIC);
    List<UnsafeRow> expected = Tables.rows(table);
    assertThat(Tables.rows(table.persist(StorageLevel.fromString(level)))).isEqualTo(expected);
  }

  @Test
  void kryoStoresABatchWithoutAnyRegistration() {
    CachedBatch batch = Tables.batches(spark.sql(Tables.EXOTIC).cache()).getFirst();
    SerializerInstance kryo =
        new KryoSerializer(new SparkConf(false).set("spark.kryo.registrationRequired", "true"))
            .newInstance();
    var tag = Scala.tag(CachedBatch.class);
    assertThat(kryo.deserialize(kryo.serialize(batch, tag), tag))
        .usingRecursiveComparison()
        .isEqualTo(batch);
  }

  @Test
  void batchesAreWholeBlocksUnlessASizeIsSet() {
    assertThat(Tables.batches(spark.range(0, 20_000, 1, 1).toDF().cache()))
        .extracting(CachedBatch::numRows)
        .containsExactly(16 * Block.ROWS, 20_000 - 16 * Block.ROWS);
    assertThat(
            Tables.batches(Tables.session(Tables.BATCH_SIZE + 7).range(0, 20, 1, 1).toDF().cache()))
        .extracting(CachedBatch::numRows)
        .containsExactly(7, 7, 6);
  }

  @Test
  void aBatchSizeOfZeroIsRefused() {
    assertThatThrownBy(() -> Tables.session(Tables.BATCH_SIZE + 0).range(9).cache().count())
        .hasMessageContaining("batchSize must be positive");
  }

  @Test
  void hugeValuesMakeShortBatches() {
    Dataset<Row> table = spark.range(0, 7, 1, 1).selectExpr("repeat(string(id), 3000001) AS s");
    assertRoundTrip(table);
    assertThat(Tables.batches(table)).extracting(CachedBatch::numRows).containsExactly(3, 3, 1);
  }

  @Test
  void thePlannerSeesTheDecodedSizeAndTheMemoryStoreTheEncodedOne() {
    Dataset<Row> table =
        spark
            .range(0, 16_384, 1, 1)
            .selectExpr("5L", "int(id % 200)", "if(id % 2 = 0, 'ab', 'cd')");
    CachedBatch batch = Tables.batches(table.cache()).getFirst();
    assertThat(batch.sizeInBytes()).isEqualTo(16_384 * (8 + 4 + 6));
    // No bits for the constant, eight for the offsets, one for the ids.
    assertThat(SizeEstimator.estimate(batch)).isBetween(16_384L * 9 / 8, 16_384L * 9 / 8 + 600);
  }

  @Test
  void readingAndPruningCompileNothing() {
    Dataset<Row> table = spark.range(99).selectExpr("id", "array(id) a", "string(id) s").cache();
    table.count();
    var scan = Tables.scan(table.where("id > 7").select("s", "id", "a"));
    long compiled = CodegenMetrics.METRIC_COMPILATION_TIME().getCount();
    assertThat(scan.executeCollect()).hasSize(99);
    assertThat(CodegenMetrics.METRIC_COMPILATION_TIME().getCount()).isEqualTo(compiled);
  }

  @Test
  void aBatchOfAnotherVersionIsRefused() {
    var batch = (DefaultCachedBatch) Tables.batches(spark.range(3).toDF().cache()).getFirst();
    batch.stats().setInt(0, 99);
    assertThatThrownBy(() -> StoredBatch.open(batch, 0, ColumnType.of(DataTypes.LongType)))
        .hasMessageContaining("format 99");
  }

  /** Caches the table, and reads it by rows and by columns. */
  private static void assertRoundTrip(Dataset<Row> table) {
    List<UnsafeRow> expected = Tables.rows(table);
    var scan = Tables.scan(table.cache());
    assertThat(scan.relation().cacheBuilder().serializer()).isInstanceOf(CacheSerializer.class);
    assertThat(Tables.rows(scan)).as("by rows").isEqualTo(expected);
    if (scan.supportsColumnar()) {
      var compiled = new WholeStageCodegenExec(new ColumnarToRowExec(new InputAdapter(scan)), 1);
      assertThat(Tables.rows(compiled)).as("by columns").isEqualTo(expected);
    }
  }
}
