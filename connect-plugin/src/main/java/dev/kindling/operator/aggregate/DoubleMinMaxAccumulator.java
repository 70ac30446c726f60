package dev.kindling.operator.aggregate;

import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;
import org.apache.spark.sql.catalyst.util.SQLOrderingUtil;

/**
 * {@code min} or {@code max} of floats or doubles. Of two that compare equal, the earlier stays.
 */
final class DoubleMinMaxAccumulator implements ValueAccumulator {
  record Of(int column, ValueType type, boolean greatest)
      implements Accumulator.Factory<ValueAccumulator> {
    @Override
    public ValueAccumulator create(Accumulators task) {
      return new DoubleMinMaxAccumulator(this, task);
    }
  }

  private final ArgumentValues values;
  private final ValueType type;
  private final int better;

  /** The bits of a double. It starts at the end of Spark's order, in which NaN is greatest. */
  private final GroupStates.Longs extremes;

  private DoubleMinMaxAccumulator(Of spec, Accumulators task) {
    values = task.argument(spec.column()).asNumbers();
    type = spec.type();
    better = spec.greatest() ? 1 : -1;
    double worst = spec.greatest() ? Double.NEGATIVE_INFINITY : Double.NaN;
    extremes = task.states().longs(Double.doubleToRawLongBits(worst));
  }

  @Override
  public void add(GroupedRows rows) {
    long[] best = extremes.array();
    double[] numbers = values.doubles();
    int[] list = rows.list();
    for (int i = 0; i < rows.count; i++) {
      double value = numbers[list[i]];
      int group = rows.groups[i];
      double current = Double.longBitsToDouble(best[group]);
      // The first test settles nearly every row, and fails for a NaN.
      if (!(value * better <= current * better)
          && SQLOrderingUtil.compareDoubles(value, current) * better > 0) {
        best[group] = Double.doubleToRawLongBits(value);
      }
    }
  }

  @Override
  public FlatVector values(int from, int rows) {
    long[] bits = extremes.copy(from, rows);
    for (int row = 0; type == ValueType.FLOAT && row < rows; row++) {
      bits[row] = Float.floatToRawIntBits((float) Double.longBitsToDouble(bits[row]));
    }
    return new FlatVector(type, rows, bits, null);
  }
}
