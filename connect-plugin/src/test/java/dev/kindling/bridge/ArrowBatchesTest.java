package dev.kindling.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.spark.Scala;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InterpretedUnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.arrow.ArrowConverters$;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.CalendarIntervalType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.GeographyType;
import org.apache.spark.sql.types.GeometryType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.ArrowUtils;
import org.apache.spark.util.SizeEstimator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import scala.Tuple2;
import scala.collection.Iterator;

/** Arrow from vectors is, byte for byte, Spark's Arrow from rows. */
class ArrowBatchesTest {
  private static final int SCHEMAS = Integer.getInteger("kindling.schemas", 10);

  static IntStream seeds() {
    return IntStream.range(0, SCHEMAS);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void anyTypesAreCutAndEncodedAsSparkDoes(int seed) {
    RandomRows rows = valid(RandomRows.of(seed));
    long rowBytes = rows.unsafe().stream().mapToLong(UnsafeRow::getSizeInBytes).sum();

    assertSame(rows, 10_000, 1 << 26, false);
    assertSame(rows, 67, 0, true);
    assertSame(rows, 0, schemaBytes(rows) + rowBytes / 7, false);
  }

  @ParameterizedTest
  @ValueSource(strings = {"zstd", "lz4"})
  void theSessionsCompressionHolds(String codec) {
    SQLConf conf = new SQLConf();
    conf.setConfString("spark.sql.execution.arrow.compression.codec", codec);
    SQLConf.withExistingConf(conf, () -> assertSame(valid(RandomRows.of(0)), 500, 0, false));
  }

  @Test
  void aNullShowsNothingOfTheValueBeneathIt() {
    List<DataType> types = List.of(DataTypes.LongType, DataTypes.StringType);
    byte[] secret = "opensecret".getBytes(UTF_8);
    long[] firstOnly = {1};
    Batch batch =
        new Batch(
            2,
            new FlatVector(ValueType.LONG, 2, new long[] {1, 0x7A7A7A7A7A7A7A7AL}, firstOnly),
            new BytesVector(2, secret, new int[] {0, 4}, new int[] {4, 6}, firstOnly));
    try (var batches =
        new ArrowBatches(BatchIterator.over(batch), types, arrow(types, false), 0, 0)) {
      assertThat(new String(batches.next()._1(), UTF_8))
          .contains("open")
          .doesNotContain("secret", "zzzz");
    }
  }

  /** Spark's writer refuses random bytes for some types. {@code ArrowResultTest} has those. */
  private static RandomRows valid(RandomRows rows) {
    List<BoundReference> kept =
        IntStream.range(0, rows.types().size())
            .mapToObj(i -> new BoundReference(i, rows.types().get(i), true))
            .filter(
                column ->
                    !column
                        .dataType()
                        .existsRecursively(
                            type ->
                                type instanceof GeometryType
                                    || type instanceof GeographyType
                                    || type instanceof CalendarIntervalType))
            .toList();
    var project = InterpretedUnsafeProjection.createProjection(Scala.<Expression>seq(kept));
    return new RandomRows(
        ValueTypes.dataTypes(kept),
        List.of(),
        rows.unsafe().stream().map(row -> project.apply(row).copy()).toList());
  }

  /** Gives the number of streams. */
  private static int assertSame(RandomRows rows, int maxRows, long maxBytes, boolean large) {
    List<DataType> types = rows.types();
    var spark =
        ArrowConverters$.MODULE$.toBatchWithSchemaIterator(
            iterator(rows), struct(types), maxRows, maxBytes, "UTC", false, large);
    int streams = 0;
    try (var ours =
        new ArrowBatches(
            RowReader.batches(iterator(rows), types),
            types,
            arrow(types, large),
            maxRows,
            maxBytes)) {
      for (; spark.hasNext(); streams++) {
        byte[] expected = spark.next();
        Tuple2<byte[], Long> actual = ours.next();
        assertThat(actual._2()).isEqualTo(spark.rowCountInLastBatch());
        assertThat(Arrays.mismatch(actual._1(), expected)).as("%s", types).isEqualTo(-1);
      }
      assertThat(ours.hasNext()).isFalse();
    }
    return streams;
  }

  private static long schemaBytes(RandomRows rows) {
    return SizeEstimator.estimate(arrow(rows.types(), false));
  }

  private static Iterator<InternalRow> iterator(RandomRows rows) {
    return Scala.<InternalRow>seq(rows.unsafe()).iterator();
  }

  private static Schema arrow(List<DataType> types, boolean large) {
    return ArrowUtils.toArrowSchema(struct(types), "UTC", false, large);
  }

  private static StructType struct(List<DataType> types) {
    StructType struct = new StructType();
    for (DataType type : types) {
      struct = struct.add("c" + struct.size(), type);
    }
    return struct;
  }
}
