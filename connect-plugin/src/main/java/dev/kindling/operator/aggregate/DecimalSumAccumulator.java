package dev.kindling.operator.aggregate;

import dev.kindling.bridge.ValueTypes;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.Int128;
import dev.kindling.kernels.vector.ValueType;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;

/**
 * An exact sum of decimals. Its type has ten digits more than its argument's, or 38, so values of
 * 64 bits need ten billion rows to outgrow it.
 */
final class DecimalSumAccumulator implements SumAccumulator {
  /**
   * A sum of one column.
   *
   * @param type of the sum
   * @param checksEachStep whether Spark keeps it in a row, where it turns null as soon as it
   *     outgrows its type; elsewhere it may come back within range
   */
  record Of(int column, DecimalType type, boolean checksEachStep)
      implements Accumulator.Factory<SumAccumulator> {
    @Override
    public SumAccumulator create(Accumulators task) {
      return new DecimalSumAccumulator(this, task);
    }
  }

  private final Of spec;
  private final ArgumentValues values;
  private final BlockSum block;
  private final long limitHigh;
  private final long limitLow;

  // A sum is lows + wraps × 2^64 + carries × 2^128, each with its sign: most sums have only lows.
  private final GroupStates.Longs lows;
  private final GroupStates.Longs wraps;
  private final GroupStates.Longs carries;
  private final GroupStates.Longs overflowed;

  private DecimalSumAccumulator(Of spec, Accumulators task) {
    this.spec = spec;
    values = task.argument(spec.column()).asNumbers();
    block = new BlockSum(task);
    BigInteger limit = BigInteger.TEN.pow(spec.type().precision());
    limitHigh = Int128.high(limit);
    limitLow = limit.longValue();
    lows = task.states().longs(0);
    wraps = task.states().longs(0);
    carries = task.states().longs(0);
    overflowed = task.states().longs(0);
  }

  @Override
  public void add(GroupedRows rows) {
    long[] totals = lows.array();
    long[] high = values.high();
    if (high == null && rows.hasFewGroups() && addInAnyOrder(rows, totals)) {
      return;
    }
    long[] numbers = values.longs();
    int[] list = rows.list();
    if (high == null && wraps.isUntouched()) {
      for (int i = 0; i < rows.count; i++) {
        add(totals, rows.groups[i], numbers[list[i]]);
      }
      return;
    }
    for (int i = 0; i < rows.count; i++) {
      int group = rows.groups[i];
      long low = numbers[list[i]];
      add(totals, group, low);
      if (high != null && high[list[i]] != low >> 63) {
        wrap(group, high[list[i]] - (low >> 63));
      }
      if (spec.checksEachStep() && !fits(group)) {
        overflowed.array()[group] = 1;
      }
    }
  }

  @Override
  public FlatVector sums(int from, int rows) {
    ValueType type = ValueTypes.of(spec.type());
    long[] low = lows.copy(from, rows);
    if (type == ValueType.INT128 && wraps.isUntouched()) {
      return NullMasks.nullWhereSet(new FlatVector(type, rows, low, null), overflowed, from);
    }
    long[] high = new long[rows];
    long[] lost = overflowed.copy(from, rows);
    boolean wide = false;
    for (int row = 0; row < rows; row++) {
      high[row] = high(from + row);
      if (!fits(from + row)) {
        lost[row] = 1;
      }
      wide |= lost[row] == 0 && high[row] != low[row] >> 63;
    }
    return NullMasks.nullWhereSet(new FlatVector(type, rows, low, wide ? high : null, null), lost);
  }

  /** A group's sum as Spark holds it, which may be beyond its type. */
  @Nullable Decimal exact(int group) {
    if (overflowed.get(group) != 0) {
      return null;
    }
    BigInteger sum = BigInteger.valueOf(carries.get(group));
    sum = sum.shiftLeft(Long.SIZE).add(BigInteger.valueOf(wraps.get(group)));
    sum = sum.shiftLeft(Long.SIZE).add(BigInteger.valueOf(lows.get(group)));
    return Decimal.apply(new BigDecimal(sum, spec.type().scale()));
  }

  /**
   * Adds nothing, and returns false, if the batch's sum could overflow or cross the type's limit.
   */
  private boolean addInAnyOrder(GroupedRows rows, long[] totals) {
    for (int group = 0; group < rows.groupCount; group++) {
      long wrapped = wraps.get(group);
      if (wrapped != 0 && (wrapped >= limitHigh - 1 || wrapped <= 1 - limitHigh)) {
        return false;
      }
    }
    block.compute(values, rows);
    if (!block.staysWithin(0, Long.MAX_VALUE)) {
      return false;
    }
    for (int group = 0; group < rows.groupCount; group++) {
      add(totals, group, block.sum(group));
    }
    return true;
  }

  private void add(long[] totals, int group, long value) {
    long sum = totals[group];
    long next = sum + value;
    if (((sum ^ next) & (value ^ next)) < 0) {
      wrap(group, Long.signum(value));
    }
    totals[group] = next;
  }

  private void wrap(int group, long times) {
    long before = wraps.get(group);
    long after = before + times;
    if (((before ^ after) & (times ^ after)) < 0) {
      carries.array()[group] += Long.signum(times);
    }
    wraps.array()[group] = after;
  }

  private long high(int group) {
    return wraps.get(group) + (lows.get(group) >> 63);
  }

  private boolean fits(int group) {
    long high = high(group);
    long low = lows.get(group);
    // The limit's lower half is never 0, so its negation has the upper half's complement.
    return carries.get(group) == 0
        && Int128.compare(high, low, limitHigh, limitLow) < 0
        && Int128.compare(high, low, ~limitHigh, -limitLow) > 0;
  }
}
