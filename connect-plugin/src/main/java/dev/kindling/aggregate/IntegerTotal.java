package dev.kindling.aggregate;

import dev.kindling.columns.Values;
import dev.kindling.kernels.function.OnError;
import dev.kindling.support.Scala;
import dev.kindling.translate.Casts;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.YearMonthIntervalType;

/** A sum that is a bigint or an interval. */
final class IntegerTotal implements Accumulator {
  private final Add add;
  private final boolean months;
  private final OnError onError;
  private final BlockSum block;
  private final BitSet overflowed = new BitSet();
  private long[] sums = {};

  /** Sums as {@code add}, Spark's own step, would. */
  IntegerTotal(Add add, Dense dense) {
    this.add = add;
    months = add.dataType() instanceof YearMonthIntervalType;
    onError = onError(add);
    block = new BlockSum(dense);
  }

  static OnError onError(Add add) {
    OnError mode = Casts.onError(add.evalMode());
    return add.dataType() instanceof AnsiIntervalType && mode == OnError.WRAP
        ? OnError.RAISE
        : mode;
  }

  @Override
  public void resize(int groups) {
    sums = Arrays.copyOf(sums, groups);
  }

  @Override
  public void add(Values values, Rows live) {
    if (!live.grouped && overflowed.get(0)) {
      return;
    }
    if (live.hasFewGroups() && addInAnyOrder(values, live)) {
      return;
    }
    long[] numbers = block.asLongs(values.lanes());
    int[] rows = live.list();
    for (int i = 0; i < live.count; i++) {
      int group = live.groups[i];
      long sum = sums[group];
      long value = numbers[rows[i]];
      long next = sum + value;
      if (months ? next != (int) next : ((sum ^ next) & (value ^ next)) < 0) {
        overflow(group, sum, value);
      }
      sums[group] = next;
    }
  }

  @Override
  public void write(int group, UnsafeRowWriter row, int field) {
    if (overflowed.get(group)) {
      row.setNullAt(field);
    } else if (months) {
      row.write(field, (int) sums[group]);
    } else {
      row.write(field, sums[group]);
    }
  }

  /** Adds nothing, and returns false, if a sum could overflow on the way. */
  private boolean addInAnyOrder(Values values, Rows live) {
    block.compute(values.lanes(), live);
    for (int group = 0; onError != OnError.WRAP && group < live.groupCount; group++) {
      if (!block.staysWithin(sums[group], months ? Integer.MAX_VALUE : Long.MAX_VALUE)) {
        return false;
      }
    }
    for (int group = 0; group < live.groupCount; group++) {
      sums[group] += block.sum(group);
    }
    return true;
  }

  /** Spark's step raises its own error here, or in try mode gives null. */
  private void overflow(int group, long sum, long value) {
    if (onError == OnError.RAISE) {
      var _ =
          add.withNewChildren(Scala.seq(List.of(literal(sum), literal(value))))
              .eval(InternalRow.empty());
    }
    overflowed.set(group, onError == OnError.NULL);
  }

  private Literal literal(long value) {
    return months ? new Literal((int) value, add.dataType()) : new Literal(value, add.dataType());
  }
}
