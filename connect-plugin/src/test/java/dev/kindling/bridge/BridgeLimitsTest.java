package dev.kindling.bridge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.FailingVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.spark.Scala;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.vectorized.ConstantColumnVector;
import org.apache.spark.sql.execution.vectorized.OffHeapColumnVector;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.ObjectType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import scala.collection.Iterator;

/** What the bridges do with errors, with huge values and with types that they cannot compare. */
class BridgeLimitsTest {
  private static final List<DataType> LONGS = List.of(DataTypes.LongType);
  private static final List<DataType> STRINGS = List.of(DataTypes.StringType);
  private static final int HUGE = Batch.MAX_BYTES;

  private final RuntimeException error = new ArithmeticException("overflow");

  @Test
  void aFailedRowThrowsOnlyWhenItIsRead() {
    Vector values = new FlatVector(ValueType.LONG, 3, new long[] {5, 6, 7}, null);
    Batch batch =
        new Batch(3, new FailingVector(values, new RuntimeException[] {null, error, null}));

    ColumnVector adapter = ColumnarBatches.toSpark(batch, LONGS).column(0);
    assertThat(adapter.getLong(0)).isEqualTo(5);
    assertThatThrownBy(() -> adapter.isNullAt(1)).isSameAs(error);
    assertThatThrownBy(() -> adapter.getLong(1)).isSameAs(error);
    assertThat(adapter.getLong(2)).isEqualTo(7);

    Iterator<InternalRow> rows = RowWriter.rows(BatchIterator.over(batch), LONGS);
    assertThat(rows.next().getLong(0)).isEqualTo(5);
    assertThatThrownBy(rows::next).isSameAs(error);
  }

  @Test
  void anInputsErrorComesAfterAnEmptyBatch() {
    Iterator<ColumnarBatch> batches =
        ColumnarBatches.toSpark(
            () -> {
              throw error;
            },
            LONGS);
    assertThat(batches.next().numRows()).isZero();
    assertThatThrownBy(batches::hasNext).isSameAs(error);
  }

  @Test
  void theRowsBeforeAnErrorComeFirst() {
    Iterator<InternalRow> rows =
        Scala.seq(List.of(1L, 2L, 3L))
            .iterator()
            .map(
                value -> {
                  if (value == 3) {
                    throw error;
                  }
                  return new GenericInternalRow(new Object[] {value});
                });
    BatchIterator batches = RowReader.batches(rows, LONGS);
    assertThat(batches.next().size()).isEqualTo(2);
    assertThatThrownBy(batches::next).isSameAs(error);
  }

  @Test
  void aHugeValueThatADictionaryRepeatsIsWrittenAFewRowsAtATime() {
    Vector entry = new BytesVector(1, new byte[HUGE], new int[] {0}, new int[] {HUGE}, null);
    RowWriter writer = new RowWriter(STRINGS);
    writer.start(new Batch(Batch.MAX_ROWS, DictionaryVector.constant(entry, Batch.MAX_ROWS)));
    for (int index : new int[] {0, 1, 2, Batch.MAX_ROWS - 1}) {
      UnsafeRow row = writer.row(index);
      assertThat(row.getUTF8String(0).numBytes()).isEqualTo(HUGE);
      assertThat(((long[]) row.getBaseObject()).length).isLessThan(3 * HUGE / Long.BYTES);
    }
  }

  @Test
  void hugeValuesMakeSmallBatches() {
    InternalRow row = new GenericInternalRow(new Object[] {UTF8String.blankString(HUGE / 2 + 1)});
    assertThat(
            RowReader.batches(Scala.seq(Collections.nCopies(8, row)).iterator(), STRINGS)
                .next()
                .size())
        .isEqualTo(2);

    try (var offHeap = new OffHeapColumnVector(8, DataTypes.StringType)) {
      IntStream.range(0, 8).forEach(i -> offHeap.putByteArray(i, row.getUTF8String(0).getBytes()));
      assertThat(first(offHeap, 8).size()).isEqualTo(2);
    }

    ConstantColumnVector constant = new ConstantColumnVector(4096, DataTypes.StringType);
    constant.setUtf8String(row.getUTF8String(0));
    Batch repeated = first(constant, 4096);
    assertThat(repeated.size()).isEqualTo(Batch.MAX_ROWS);
    assertThat(repeated.column(0).bytes().data()).hasSize(HUGE / 2 + 1);
  }

  @Test
  void aVectorComesBackFromSparkAsItself() {
    Vector vector = new FlatVector(ValueType.LONG, 2, new long[] {1, 2}, null);
    ColumnarBatch wrapped = ColumnarBatches.toSpark(new Batch(2, vector), LONGS);
    assertThat(first(wrapped.column(0), 2).column(0)).isSameAs(vector);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          double                            | true  | true
          decimal(38, 2)                    | true  | true
          string                            | true  | true
          string collate utf8_lcase         | false | false
          string collate utf8_binary_rtrim  | false | false
          variant                           | false | false
          struct<a: int, b: array<string>>  | true  | false
          struct<a: array<float>>           | false | false
          array<string collate unicode>     | false | false
          map<int, int>                     | false | false
          """)
  void onlySomeTypesCompareAsBytes(String type, boolean compares, boolean orders) {
    assertThat(ValueTypes.comparesAsBytes(DataType.fromDDL(type))).isEqualTo(compares);
    assertThat(ValueTypes.ordersAsBytes(DataType.fromDDL(type))).isEqualTo(orders);
  }

  @Test
  void anObjectIsNoColumn() {
    DataType objects = new ArrayType(new ObjectType(Thread.class), true);
    assertThat(ValueTypes.supports(objects)).isFalse();
    assertThatThrownBy(() -> ValueTypes.of(objects)).hasMessageContaining("java.lang.Thread");
  }

  private static Batch first(ColumnVector vector, int rows) {
    ColumnarBatch batch = new ColumnarBatch(new ColumnVector[] {vector}, rows);
    return ColumnarBatches.toBatches(
            Scala.seq(List.of(batch)).iterator(), List.of(vector.dataType()))
        .next();
  }
}
