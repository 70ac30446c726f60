package dev.kindling.aggregate;

import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.data.Column;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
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
import org.jspecify.annotations.Nullable;

/** {@code min} or {@code max}. */
final class Extreme implements Accumulator {
  /**
   * Whole blocks are folded into this many running extremes. C2 vectorises that; it leaves a loop
   * with one running extreme scalar, which takes ten times as long.
   */
  private static final int LANES = Block.ROWS / 4;

  private final DataType type;
  private final boolean greatest;
  private final Dense dense;
  private int @Nullable [] intLanes;
  private long @Nullable [] longLanes;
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
    switch (values.lane()) {
      case BOOL -> offer(anyIs(greatest, values.bits(), live) == greatest ? 1 : 0);
      case INT -> {
        int neutral = greatest ? Integer.MIN_VALUE : Integer.MAX_VALUE;
        offer(dense.ints(values.ints(), live, count, neutral), Dense.length(count));
      }
      case LONG -> {
        long neutral = greatest ? Long.MIN_VALUE : Long.MAX_VALUE;
        offer(dense.longs(values.longs(), live, count, neutral), Dense.length(count));
      }
      case DOUBLE -> offerInOrder(values.doubles(), live);
    }
  }

  @Override
  public int write(InternalRow buffer, int field) {
    if (intLanes != null) {
      IntStream.of(intLanes).forEach(this::offer);
    }
    if (longLanes != null) {
      LongStream.of(longLanes).forEach(this::offer);
    }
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

  private void offer(int[] values, int length) {
    if (length < Block.ROWS) {
      for (int i = 0; i < length; i++) {
        offer(values[i]);
      }
      return;
    }
    if (intLanes == null) {
      intLanes = Arrays.copyOf(values, LANES);
    }
    if (greatest) {
      max(intLanes, values);
    } else {
      min(intLanes, values);
    }
  }

  private void offer(long[] values, int length) {
    if (length < Block.ROWS) {
      for (int i = 0; i < length; i++) {
        offer(values[i]);
      }
      return;
    }
    if (longLanes == null) {
      longLanes = Arrays.copyOf(values, LANES);
    }
    if (greatest) {
      max(longLanes, values);
    } else {
      min(longLanes, values);
    }
  }

  private static void max(int[] best, int[] values) {
    for (int i = 0; i < LANES; i++) {
      int first = Math.max(values[i], values[i + LANES]);
      int second = Math.max(values[i + 2 * LANES], values[i + 3 * LANES]);
      best[i] = Math.max(best[i], Math.max(first, second));
    }
  }

  private static void min(int[] best, int[] values) {
    for (int i = 0; i < LANES; i++) {
      int first = Math.min(values[i], values[i + LANES]);
      int second = Math.min(values[i + 2 * LANES], values[i + 3 * LANES]);
      best[i] = Math.min(best[i], Math.min(first, second));
    }
  }

  private static void max(long[] best, long[] values) {
    for (int i = 0; i < LANES; i++) {
      long first = Math.max(values[i], values[i + LANES]);
      long second = Math.max(values[i + 2 * LANES], values[i + 3 * LANES]);
      best[i] = Math.max(best[i], Math.max(first, second));
    }
  }

  private static void min(long[] best, long[] values) {
    for (int i = 0; i < LANES; i++) {
      long first = Math.min(values[i], values[i + LANES]);
      long second = Math.min(values[i + 2 * LANES], values[i + 3 * LANES]);
      best[i] = Math.min(best[i], Math.min(first, second));
    }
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
}
