package dev.kindling.aggregate;

import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.data.Column;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.SQLOrderingUtil;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.ShortType;

/** {@code min} or {@code max}. */
final class Extreme implements Accumulator {
  private final DataType type;
  private final boolean greatest;
  private final Dense dense;
  private boolean seen;
  private long best;
  private double bestDouble;

  Extreme(DataType type, boolean greatest, Dense dense) {
    this.type = type;
    this.greatest = greatest;
    this.dense = dense;
    best = greatest ? Long.MIN_VALUE : Long.MAX_VALUE;
  }

  @Override
  public void add(Column values, long[] live, int count) {
    int length = Dense.length(count);
    switch (values.lane()) {
      case BOOL -> offer(anyIs(greatest, values.bits(), live) == greatest ? 1 : 0);
      case INT ->
          offer(
              greatest
                  ? max(dense.ints(values.ints(), live, count, Integer.MIN_VALUE), length)
                  : min(dense.ints(values.ints(), live, count, Integer.MAX_VALUE), length));
      case LONG ->
          offer(
              greatest
                  ? max(dense.longs(values.longs(), live, count, Long.MIN_VALUE), length)
                  : min(dense.longs(values.longs(), live, count, Long.MAX_VALUE), length));
      case DOUBLE -> offerInOrder(values.doubles(), live);
    }
  }

  @Override
  public int write(InternalRow buffer, int field) {
    switch (seen ? type : DataTypes.NullType) {
      case NullType _ -> buffer.setNullAt(field);
      case BooleanType _ -> buffer.setBoolean(field, best != 0);
      case ByteType _ -> buffer.setByte(field, (byte) best);
      case ShortType _ -> buffer.setShort(field, (short) best);
      case LongType _ -> buffer.setLong(field, best);
      case DoubleType _ -> buffer.setDouble(field, bestDouble);
      default -> buffer.setInt(field, (int) best);
    }
    return field + 1;
  }

  private void offer(long value) {
    best = greatest ? Math.max(best, value) : Math.min(best, value);
    seen = true;
  }

  /** Of 0.0 and -0.0, which compare equal, the earlier stays. */
  private void offerInOrder(double[] values, long[] live) {
    int better = greatest ? 1 : -1;
    for (int word = 0; word < Block.WORDS; word++) {
      for (long left = live[word]; left != 0; left &= left - 1) {
        double value = values[Dense.row(word, left)];
        if (!seen || SQLOrderingUtil.compareDoubles(value, bestDouble) * better > 0) {
          bestDouble = value;
          seen = true;
        }
      }
    }
  }

  private static boolean anyIs(boolean wanted, long[] bits, long[] live) {
    long found = 0;
    for (int word = 0; word < Block.WORDS; word++) {
      found |= live[word] & (wanted ? bits[word] : ~bits[word]);
    }
    return found != 0;
  }

  private static int max(int[] values, int length) {
    int max = Integer.MIN_VALUE;
    for (int i = 0; i < length; i++) {
      max = Math.max(max, values[i]);
    }
    return max;
  }

  private static int min(int[] values, int length) {
    int min = Integer.MAX_VALUE;
    for (int i = 0; i < length; i++) {
      min = Math.min(min, values[i]);
    }
    return min;
  }

  private static long max(long[] values, int length) {
    long max = Long.MIN_VALUE;
    for (int i = 0; i < length; i++) {
      max = Math.max(max, values[i]);
    }
    return max;
  }

  private static long min(long[] values, int length) {
    long min = Long.MAX_VALUE;
    for (int i = 0; i < length; i++) {
      min = Math.min(min, values[i]);
    }
    return min;
  }
}
