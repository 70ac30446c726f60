package dev.kindling.operator.aggregate;

import dev.kindling.bridge.CatalystValues;
import dev.kindling.bridge.ColumnType;
import dev.kindling.bridge.ValueAppender;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.kernels.vector.VectorBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedImperativeAggregate;
import org.jspecify.annotations.Nullable;

/**
 * Any function of Spark's with an object for a buffer, run by its own methods a row at a time.
 *
 * @param spark reads its arguments from a row of these types
 */
record SparkFunction<T>(TypedImperativeAggregate<T> spark, List<ColumnType> types)
    implements BufferAggregator.Definition<SparkFunction.Buffer<T>> {

  @Override
  public Supplier<Buffer<T>> buffers(GroupStates states) {
    BufferSizes sizes = new BufferSizes();
    ValueAppender results = new ValueAppender(ColumnType.of(spark.dataType()));
    return () -> new Buffer<>(states, spark, sizes, results);
  }

  @Override
  public Accumulator updating(
      List<ArgumentValues> arguments, GroupStates.Buffers<Buffer<T>> buffers) {
    arguments.forEach(ArgumentValues::asVector);
    Vector[] columns = new Vector[types.size()];
    GenericInternalRow input = new GenericInternalRow(columns.length);
    return rows -> {
      Arrays.setAll(columns, column -> HeldValues.plain(arguments.get(column).vector()));
      int[] list = rows.list();
      for (int i = 0; i < rows.count; i++) {
        long inputBytes = Long.BYTES;
        for (int column = 0; column < columns.length; column++) {
          input.update(column, CatalystValues.get(columns[column], list[i], types.get(column)));
          inputBytes += columns[column] instanceof BytesVector bytes ? bytes.lengths()[list[i]] : 0;
        }
        buffers.of(rows.groups[i]).update(input, inputBytes);
      }
    };
  }

  static final class Buffer<T> extends GroupBuffer {
    private final TypedImperativeAggregate<T> spark;
    private final BufferSizes sizes;
    private final ValueAppender results;

    /** Null until it takes something in. */
    private @Nullable T current;

    /** What it held before a spill. Some sketches take no rows once they have been serialized. */
    private byte @Nullable [] spilled;

    private long taken;

    private Buffer(
        GroupStates states,
        TypedImperativeAggregate<T> spark,
        BufferSizes sizes,
        ValueAppender results) {
      super(states);
      this.spark = spark;
      this.sizes = sizes;
      this.results = results;
    }

    @Override
    void merge(byte[] data, int start, int length) {
      T other = spark.deserialize(Arrays.copyOfRange(data, start, start + length));
      took(spark.merge(whole(), other), length);
    }

    @Override
    byte[] serialize() {
      // Spark may return the array of a projection, which its next call overwrites.
      return spark.serialize(whole()).clone();
    }

    @Override
    void evaluate(VectorBuilder to) {
      results.append(to, spark.eval(whole()));
    }

    @Override
    byte[] save() {
      return spilled != null && current == null ? spilled : serialize();
    }

    @Override
    void restore(byte[] data, int start, int length) {
      spilled = Arrays.copyOfRange(data, start, start + length);
      holds(length);
    }

    private void update(InternalRow input, long inputBytes) {
      took(
          spark.update(current == null ? spark.createAggregationBuffer() : current, input),
          inputBytes);
    }

    /** The buffer of all that it has taken in, before a spill and since. */
    private T whole() {
      T whole = current == null || spilled != null ? spark.createAggregationBuffer() : current;
      byte[] earlier = spilled;
      if (earlier != null) {
        spilled = null;
        whole = spark.merge(whole, spark.deserialize(earlier));
        if (current != null) {
          whole = spark.merge(whole, spark.deserialize(spark.serialize(current).clone()));
        }
        took(whole, earlier.length);
      }
      return whole;
    }

    private void took(T buffer, long inputBytes) {
      current = buffer;
      long before = taken;
      taken += inputBytes;
      if (Long.highestOneBit(taken) > before) {
        holds(sizes.estimate(buffer, taken) + (spilled == null ? 0 : spilled.length));
      }
    }
  }
}
