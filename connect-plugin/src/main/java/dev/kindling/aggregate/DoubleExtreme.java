package dev.kindling.aggregate;

import dev.kindling.columns.Values;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.apache.spark.sql.catalyst.util.SQLOrderingUtil;
import org.apache.spark.sql.types.DataType;

/**
 * {@code min} or {@code max} of floats or doubles. Of two that compare equal, the earlier stays.
 */
final class DoubleExtreme implements Accumulator {
  /** Stands for no row yet: a signalling NaN, which no arithmetic gives. */
  private static final long NONE = 0x7FF0_0000_0000_0DEFL;

  private final LongUnaryOperator toWord;
  private final int better;
  private long[] best = {};

  DoubleExtreme(DataType type, boolean greatest) {
    toWord = Fields.toWord(type);
    better = greatest ? 1 : -1;
  }

  @Override
  public void resize(int groups) {
    int known = best.length;
    best = Arrays.copyOf(best, groups);
    Arrays.fill(best, known, groups, NONE);
  }

  @Override
  public void add(Values values, Rows live) {
    double[] numbers = values.lanes().doubles();
    int[] rows = live.list();
    for (int i = 0; i < live.count; i++) {
      double value = numbers[rows[i]];
      long bits = best[live.groups[i]];
      double current = Double.longBitsToDouble(bits);
      // The first test settles nearly every row, and fails for a NaN.
      if (!(value * better <= current * better)
          && (bits == NONE || SQLOrderingUtil.compareDoubles(value, current) * better > 0)) {
        best[live.groups[i]] = Double.doubleToRawLongBits(value);
      }
    }
  }

  @Override
  public void write(int group, UnsafeRowWriter row, int field) {
    row.write(field, toWord.applyAsLong(best[group]));
  }
}
