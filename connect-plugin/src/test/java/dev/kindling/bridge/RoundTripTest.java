package dev.kindling.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchBuilder;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.LaneVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.spark.Scala;
import dev.kindling.testing.Vectors;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.RowToColumnConverter;
import org.apache.spark.sql.execution.vectorized.OffHeapColumnVector;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimeType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import scala.Function$;
import scala.Option;
import scala.PartialFunction;

/** Every way into vectors and out again gives the bytes of Spark's own rows. */
class RoundTripTest {
  /** {@code -Dkindling.schemas=N} tries more. */
  private static final int SCHEMAS = Integer.getInteger("kindling.schemas", 14);

  /** Spark's converter asserts that an array's elements have room, before it makes that room. */
  private static final int CAPACITY = 10_000;

  /** Spark's converter lacks three types that its vectors hold. It writes these for them. */
  private static final PartialFunction<DataType, DataType> STAND_INS =
      Function$.MODULE$.unlift(
          type ->
              Option.apply(
                  switch (type) {
                    case NullType _ -> DataTypes.ByteType;
                    case TimeType _ -> DataTypes.LongType;
                    case StringType _ -> DataTypes.StringType;
                    default -> null;
                  }));

  static Stream<Arguments> tables() {
    return IntStream.range(0, SCHEMAS)
        .mapToObj(seed -> Arguments.of(Named.of("seed " + seed, RandomRows.of(seed))));
  }

  @ParameterizedTest
  @MethodSource("tables")
  void everyTypeComesBack(RandomRows table) {
    List<DataType> types = table.types();
    assertGives(table, RowReader.batches(Scala.seq(table.generic()).iterator(), types));
    assertGives(table, read(table));
    assertGives(
        table, ColumnarBatches.toBatches(ColumnarBatches.toSpark(read(table), types), types));
    assertGives(table, inLanes(read(table)));
    assertSparkReadsAdapters(table);
    assertSingleValuesComeBack(table);
    assertSparksVectorsAreRead(
        table, OnHeapColumnVector.allocateColumns(CAPACITY, RandomRows.struct(types)));
    assertSparksVectorsAreRead(
        table, OffHeapColumnVector.allocateColumns(CAPACITY, RandomRows.struct(types)));
  }

  private static void assertSparkReadsAdapters(RandomRows table) {
    UnsafeProjection spark = UnsafeProjection.create(table.types().toArray(new DataType[0]));
    List<UnsafeRow> rows = new ArrayList<>();
    for (var batches = ColumnarBatches.toSpark(read(table), table.types()); batches.hasNext(); ) {
      batches
          .next()
          .rowIterator()
          .forEachRemaining(row -> rows.add(RandomRows.tidy(spark.apply(row), table.types())));
    }
    assertThat(rows).isEqualTo(table.unsafe());
  }

  private static void assertSingleValuesComeBack(RandomRows table) {
    List<DataType> types = table.types();
    BatchBuilder copy = new BatchBuilder(types.stream().map(ValueTypes::of).toList());
    BatchIterator batches = read(table);
    for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
      for (int field = 0; field < types.size(); field++) {
        for (int row = 0; row < batch.size(); row++) {
          DataType type = types.get(field);
          CatalystValues.append(
              copy.column(field), CatalystValues.get(batch.column(field), row, type), type);
        }
      }
      copy.endRows(batch.size());
    }
    // One batch of any size, of which every third row is asked for.
    RowWriter writer = new RowWriter(types);
    writer.start(copy.build());
    for (int row = 0; row < copy.size(); row += 3) {
      assertThat(writer.row(row)).isEqualTo(table.unsafe().get(row));
    }
  }

  private static void assertSparksVectorsAreRead(RandomRows table, WritableColumnVector[] vectors) {
    try (ColumnarBatch filled = new ColumnarBatch(vectors, table.generic().size())) {
      StructType schema = (StructType) ColumnType.of(RandomRows.struct(table.types())).sql();
      RowToColumnConverter converter =
          new RowToColumnConverter(
              (StructType) schema.asNullable().transformRecursively(STAND_INS));
      table.generic().forEach(row -> converter.convert(row, vectors));
      ColumnarBatch empty = new ColumnarBatch(vectors, 0);
      assertGives(
          table,
          ColumnarBatches.toBatches(
              Scala.seq(List.of(empty, filled, empty)).iterator(), table.types()));
    }
  }

  private static BatchIterator read(RandomRows table) {
    return RowReader.batches(Scala.<InternalRow>seq(table.unsafe()).iterator(), table.types());
  }

  /** As a kernel gives them. Floats are left out, because their lane quiets a signalling NaN. */
  private static BatchIterator inLanes(BatchIterator batches) {
    return () -> {
      Batch batch = batches.next();
      if (batch == null) {
        return null;
      }
      Vector[] columns = new Vector[batch.width()];
      for (int field = 0; field < columns.length; field++) {
        columns[field] = batch.column(field);
        ValueType type = columns[field].type();
        if (type != ValueType.BYTES && type != ValueType.FLOAT) {
          Column lanes = new Column(type.lane());
          if (columns[field].read(0, batch.size(), lanes)) {
            columns[field] = new LaneVector(type, batch.size(), lanes);
          }
        }
      }
      return new Batch(batch.size(), columns);
    };
  }

  private static void assertGives(RandomRows table, BatchIterator batches) {
    Random random = new Random(1);
    BatchIterator checked =
        () -> {
          Batch batch = batches.next();
          if (batch != null) {
            assertThat(batch.size()).isBetween(1, Batch.MAX_ROWS);
            IntStream.range(0, batch.width())
                .forEach(field -> Vectors.assertReadsAgree(batch.column(field), random));
          }
          return batch;
        };
    List<InternalRow> rows = new ArrayList<>();
    RowWriter.rows(checked, table.types()).foreach(row -> rows.add(row.copy()));
    assertThat(rows).isEqualTo(table.unsafe());
  }
}
