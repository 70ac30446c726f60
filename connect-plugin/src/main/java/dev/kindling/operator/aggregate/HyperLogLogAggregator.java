package dev.kindling.operator.aggregate;

import dev.kindling.bridge.ColumnType;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.HyperLogLogPlusPlusHelper;
import org.jspecify.annotations.Nullable;

/**
 * {@code approx_count_distinct}. A group's registers are packed into words as in Spark's buffer,
 * which has a column for each word.
 *
 * @param columns the argument, or the words of the buffers that it merges
 */
record HyperLogLogAggregator(
    RowFilter filter,
    List<Integer> columns,
    ColumnType type,
    HyperLogLogPlusPlusHelper spark,
    boolean merges,
    boolean evaluates)
    implements Aggregator {

  private static final int REGISTER_BITS = 6;
  private static final long REGISTER_MASK = (1 << REGISTER_BITS) - 1;
  private static final int REGISTERS_PER_WORD = Long.SIZE / REGISTER_BITS;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

  @Override
  public Output start(Accumulators task) {
    List<ArgumentValues> inputs =
        columns.stream().map(column -> task.argument(column).asVector()).toList();
    GroupStates.Strings sketches = task.states().strings();
    ValueHashes hashes = new ValueHashes(type);
    Accumulator accumulator =
        merges
            ? rows -> merge(inputs, rows, sketches)
            : rows -> update(hashes.of(inputs.getFirst().vector(), rows), rows, sketches);
    var _ = task.over(filter).accumulator(_ -> accumulator);
    return (from, rows) ->
        evaluates ? List.of(estimates(sketches, from, rows)) : words(sketches, from, rows);
  }

  /** A hash's first bits pick a register, which keeps the longest run of zeros after them. */
  private void update(long[] hashes, GroupedRows rows, GroupStates.Strings sketches) {
    int bytes = spark.numWords() * Long.BYTES;
    // The registers number a power of two, and the last word has room to spare.
    int indexBits =
        Integer.numberOfTrailingZeros(Integer.highestOneBit(spark.numWords() * REGISTERS_PER_WORD));
    for (int i = 0; i < rows.count; i++) {
      long hash = hashes[i];
      int register = (int) (hash >>> (Long.SIZE - indexBits));
      long rank = Long.numberOfLeadingZeros(hash << indexBits | 1L << (indexBits - 1)) + 1L;
      byte[] sketch = sketches.writable(rows.groups[i], bytes);
      int at = register / REGISTERS_PER_WORD * Long.BYTES;
      int shift = register % REGISTERS_PER_WORD * REGISTER_BITS;
      long word = (long) WORDS.get(sketch, at);
      if (rank > (word >>> shift & REGISTER_MASK)) {
        WORDS.set(sketch, at, (word & ~(REGISTER_MASK << shift)) | rank << shift);
      }
    }
  }

  private void merge(List<ArgumentValues> inputs, GroupedRows rows, GroupStates.Strings sketches) {
    long[][] others = new long[inputs.size()][];
    Arrays.setAll(others, word -> inputs.get(word).vector().flat().values());
    int[] list = rows.list();
    for (int i = 0; i < rows.count; i++) {
      byte[] sketch = sketches.writable(rows.groups[i], others.length * Long.BYTES);
      for (int word = 0; word < others.length; word++) {
        long other = others[word][list[i]];
        if (other != 0) {
          WORDS.set(sketch, word * Long.BYTES, greatest(word(sketch, word), other));
        }
      }
    }
  }

  /** The greater of each pair of registers. */
  private static long greatest(long left, long right) {
    long result = 0;
    for (int register = 0; register < REGISTERS_PER_WORD; register++) {
      long mask = REGISTER_MASK << (register * REGISTER_BITS);
      result |= Math.max(left & mask, right & mask);
    }
    return result;
  }

  private List<Vector> words(GroupStates.Strings sketches, int from, int rows) {
    long[][] words = new long[spark.numWords()][rows];
    for (int row = 0; row < rows; row++) {
      byte[] sketch = sketches.get(from + row);
      for (int word = 0; word < words.length; word++) {
        words[word][row] = word(sketch, word);
      }
    }
    return Stream.of(words)
        .<Vector>map(word -> new FlatVector(ValueType.LONG, rows, word, null))
        .toList();
  }

  private Vector estimates(GroupStates.Strings sketches, int from, int rows) {
    int words = spark.numWords();
    UnsafeRow buffer =
        UnsafeRow.createFromByteArray(
            UnsafeRow.calculateBitSetWidthInBytes(words) + words * Long.BYTES, words);
    long[] estimates = new long[rows];
    for (int row = 0; row < rows; row++) {
      for (int word = 0; word < words; word++) {
        buffer.setLong(word, word(sketches.get(from + row), word));
      }
      estimates[row] = spark.query(buffer, 0);
    }
    return new FlatVector(ValueType.LONG, rows, estimates, null);
  }

  /** A group that has had no value has no sketch. */
  private static long word(byte @Nullable [] sketch, int word) {
    return sketch == null ? 0 : (long) WORDS.get(sketch, word * Long.BYTES);
  }
}
