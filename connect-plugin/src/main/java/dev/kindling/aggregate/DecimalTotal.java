package dev.kindling.aggregate;

import dev.kindling.columns.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.BitSet;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;

/**
 * An exact sum of decimals. Its type has ten digits more than its argument's, or 38, so values that
 * fit their lanes need ten billion rows to outgrow it.
 */
final class DecimalTotal implements Accumulator {
  private final DecimalType type;
  private final boolean writtenEachStep;
  private final BlockSum block;
  private final BitSet overflowed = new BitSet();

  /** Each sum modulo 2^64, and the times that it has wrapped upwards less those downwards. */
  private long[] sums = {};

  private int[] wraps = {};

  /** The whole sums of the groups that have had a value past 64 bits; null until one has. */
  private @Nullable BigDecimal @Nullable [] exact;

  DecimalTotal(Aggregator.Decimals fold, Dense dense) {
    type = fold.type();
    writtenEachStep = fold.writtenEachStep();
    block = new BlockSum(dense);
  }

  @Override
  public void resize(int groups) {
    sums = Arrays.copyOf(sums, groups);
    wraps = Arrays.copyOf(wraps, groups);
    exact = exact == null ? null : Arrays.copyOf(exact, groups);
  }

  @Override
  public int bytesPerGroup() {
    return Long.BYTES + Integer.BYTES + (exact == null ? 0 : WideExtreme.DECIMAL_BYTES);
  }

  @Override
  public void add(Values values, Rows live) {
    if (values.objects() != null || exact != null) {
      addExactly(values, live);
      return;
    }
    if (live.hasFewGroups()) {
      block.compute(values.lanes(), live);
      if (block.staysWithin(0, Long.MAX_VALUE)) {
        for (int group = 0; group < live.groupCount; group++) {
          add(group, block.sum(group));
        }
        return;
      }
    }
    long[] numbers = values.lanes().longs();
    int[] rows = live.list();
    for (int i = 0; i < live.count; i++) {
      add(live.groups[i], numbers[rows[i]]);
    }
  }

  @Override
  public void write(int group, UnsafeRowWriter row, int field) {
    Fields.write(row, field, overflowed.get(group) ? null : total(group), type);
  }

  private void add(int group, long value) {
    long sum = sums[group];
    long next = sum + value;
    if (((sum ^ next) & (value ^ next)) < 0) {
      wraps[group] += Long.signum(value);
    }
    sums[group] = next;
  }

  private void addExactly(Values values, Rows live) {
    if (exact == null) {
      exact = new BigDecimal[sums.length];
    }
    int[] rows = live.list();
    for (int i = 0; i < live.count; i++) {
      int group = live.groups[i];
      BigDecimal next = total(group).add(values.decimal(rows[i], type.scale()));
      exact[group] = next;
      if (writtenEachStep && next.precision() > type.precision()) {
        overflowed.set(group);
      }
    }
  }

  private BigDecimal total(int group) {
    BigDecimal whole = exact == null ? null : exact[group];
    if (whole != null) {
      return whole;
    }
    BigDecimal low = BigDecimal.valueOf(sums[group], type.scale());
    return wraps[group] == 0
        ? low
        : low.add(
            new BigDecimal(BigInteger.valueOf(wraps[group]).shiftLeft(Long.SIZE), type.scale()));
  }
}
