package dev.kindling.operator.aggregate;

import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** {@code min} or {@code max} of what is ordered as an integer of up to 64 bits. */
final class MinMaxAccumulator implements ValueAccumulator {
  /**
   * Whole blocks are folded into this many running extremes. C2 vectorises that; it leaves a loop
   * with one running extreme scalar, which takes ten times as long.
   */
  private static final int LANES = Block.ROWS / 4;

  record Of(int column, ValueType type, boolean greatest)
      implements Accumulator.Factory<ValueAccumulator> {
    @Override
    public ValueAccumulator create(Accumulators task) {
      return new MinMaxAccumulator(this, task);
    }
  }

  private final Accumulators task;
  private final ArgumentValues values;
  private final ValueType type;
  private final boolean greatest;
  private final GroupStates.Longs extremes;

  // These are used only without GROUP BY, where nothing spills.
  private int @Nullable [] intLanes;
  private long @Nullable [] longLanes;

  private MinMaxAccumulator(Of spec, Accumulators task) {
    this.task = task;
    values = task.argument(spec.column()).asNumbers();
    type = spec.type();
    greatest = spec.greatest();
    extremes = task.states().longs(greatest ? Long.MIN_VALUE : Long.MAX_VALUE);
  }

  @Override
  public void add(GroupedRows rows) {
    int[] ints = values.ints();
    if (rows.grouped) {
      addByGroup(values.longs(), rows);
    } else if (ints != null) {
      int neutral = greatest ? Integer.MIN_VALUE : Integer.MAX_VALUE;
      offer(task.dense().ints(ints, rows, neutral), DenseValues.length(rows));
    } else {
      long neutral = greatest ? Long.MIN_VALUE : Long.MAX_VALUE;
      offer(task.dense().longs(values.longs(), rows, neutral), DenseValues.length(rows));
    }
  }

  @Override
  public FlatVector values(int from, int rows) {
    if (intLanes != null) {
      offer(intLanes, LANES);
    }
    if (longLanes != null) {
      offer(longLanes, LANES);
    }
    return new FlatVector(type, rows, extremes.copy(from, rows), null);
  }

  private void addByGroup(long[] numbers, GroupedRows rows) {
    long[] best = extremes.array();
    int[] list = rows.list();
    for (int i = 0; i < rows.count; i++) {
      int group = rows.groups[i];
      best[group] = better(best[group], numbers[list[i]]);
    }
  }

  private long better(long left, long right) {
    return greatest ? Math.max(left, right) : Math.min(left, right);
  }

  private void offer(int[] numbers, int length) {
    if (length < Block.ROWS) {
      long best = extremes.get(0);
      for (int i = 0; i < length; i++) {
        best = better(best, numbers[i]);
      }
      extremes.array()[0] = best;
      return;
    }
    if (intLanes == null) {
      intLanes = Arrays.copyOf(numbers, LANES);
    }
    if (greatest) {
      max(intLanes, numbers);
    } else {
      min(intLanes, numbers);
    }
  }

  private void offer(long[] numbers, int length) {
    if (length < Block.ROWS) {
      long best = extremes.get(0);
      for (int i = 0; i < length; i++) {
        best = better(best, numbers[i]);
      }
      extremes.array()[0] = best;
      return;
    }
    if (longLanes == null) {
      longLanes = Arrays.copyOf(numbers, LANES);
    }
    if (greatest) {
      max(longLanes, numbers);
    } else {
      min(longLanes, numbers);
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
}
