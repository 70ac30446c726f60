package dev.kindling.aggregate;

import dev.kindling.columns.Values;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.LongUnaryOperator;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.apache.spark.sql.catalyst.util.SQLOrderingUtil;
import org.apache.spark.sql.types.DataType;

/**
 * {@code min} or {@code max} of floats or doubles. Of two that compare equal, the earlier stays.
 */
final class DoubleExtreme implements Accumulator {

  private final LongUnaryOperator toWord;
  private final int better;
  private final BitSet hasRow = new BitSet();

  /** NaN until a group has a row. */
  private double[] best = {};

  DoubleExtreme(DataType type, boolean greatest) {
    toWord = Fields.toWord(type);
    better = greatest ? 1 : -1;
  }

  @Override
  public void resize(int groups) {
    int known = best.length;
    best = Arrays.copyOf(best, groups);
    Arrays.fill(best, known, groups, Double.NaN);
  }

  @Override
  public void add(Values values, Rows live) {
    double[] numbers = values.lanes().doubles();
    int[] rows = live.list();
    for (int i = 0; i < live.count; i++) {
      double value = numbers[rows[i]];
      int group = live.groups[i];
      double current = best[group];
      // The first test settles nearly every row, and fails for a NaN.
      if (!(value * better <= current * better)
          && (!hasRow.get(group) || SQLOrderingUtil.compareDoubles(value, current) * better > 0)) {
        best[group] = value;
        hasRow.set(group);
      }
    }
  }

  @Override
  public void write(int group, UnsafeRowWriter row, int field) {
    row.write(field, toWord.applyAsLong(Double.doubleToRawLongBits(best[group])));
  }
}
