package dev.kindling.aggregate;

import dev.kindling.columns.Values;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.data.Lane;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** {@code min} or {@code max} of booleans, or of what is ordered as an integer. */
final class Extreme implements Accumulator {
  /**
   * Whole blocks are folded into this many running extremes. C2 vectorises that; it leaves a loop
   * with one running extreme scalar, which takes ten times as long.
   */
  private static final int LANES = Block.ROWS / 4;

  private final LongUnaryOperator toWord;
  private final boolean greatest;
  private final Dense dense;
  private int @Nullable [] intLanes;
  private long @Nullable [] longLanes;
  private long[] best = {};

  Extreme(DataType type, boolean greatest, Dense dense) {
    toWord = Fields.toWord(type);
    this.greatest = greatest;
    this.dense = dense;
  }

  @Override
  public void resize(int groups) {
    int known = best.length;
    best = Arrays.copyOf(best, groups);
    Arrays.fill(best, known, groups, greatest ? Long.MIN_VALUE : Long.MAX_VALUE);
  }

  @Override
  public void add(Values block, Rows live) {
    Column values = block.lanes();
    if (values.lane() == Lane.BOOL) {
      addBooleans(values, live);
    } else if (live.grouped) {
      addByGroup(dense.asLongs(values), live);
    } else if (values.lane() == Lane.INT) {
      int neutral = greatest ? Integer.MIN_VALUE : Integer.MAX_VALUE;
      offer(dense.ints(values.ints(), live.bits, live.count, neutral), Dense.length(live.count));
    } else {
      long neutral = greatest ? Long.MIN_VALUE : Long.MAX_VALUE;
      offer(dense.longs(values.longs(), live.bits, live.count, neutral), Dense.length(live.count));
    }
  }

  @Override
  public void write(int group, UnsafeRowWriter row, int field) {
    if (intLanes != null) {
      IntStream.of(intLanes).forEach(value -> offer(0, value));
    }
    if (longLanes != null) {
      LongStream.of(longLanes).forEach(value -> offer(0, value));
    }
    row.write(field, toWord.applyAsLong(best[group]));
  }

  private void addBooleans(Column values, Rows live) {
    if (!live.grouped) {
      offer(0, anyIs(greatest, values.bits(), live.bits) == greatest ? 1 : 0);
      return;
    }
    int[] rows = live.list();
    for (int i = 0; i < live.count; i++) {
      offer(live.groups[i], Fields.bits(values, rows[i]));
    }
  }

  private void addByGroup(long[] values, Rows live) {
    int[] rows = live.list();
    for (int i = 0; i < live.count; i++) {
      offer(live.groups[i], values[rows[i]]);
    }
  }

  private void offer(int group, long value) {
    if (greatest ? value > best[group] : value < best[group]) {
      best[group] = value;
    }
  }

  private void offer(int[] values, int length) {
    if (length < Block.ROWS) {
      for (int i = 0; i < length; i++) {
        offer(0, values[i]);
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
        offer(0, values[i]);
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

  private static boolean anyIs(boolean wanted, long[] bits, long[] live) {
    long found = 0;
    for (int word = 0; word < Block.WORDS; word++) {
      found |= live[word] & (wanted ? bits[word] : ~bits[word]);
    }
    return found != 0;
  }
}
