package dev.kindling.operator.aggregate;

import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.spark.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.jspecify.annotations.Nullable;

/** A sum that is a bigint or an interval. */
final class IntegerSumAccumulator implements SumAccumulator {
  /**
   * A sum of one column.
   *
   * @param step Spark's own addition, which has the sum's type, its mode and its error; null for
   *     counts, which cannot overflow
   */
  record Of(int column, @Nullable Add step) implements Accumulator.Factory<SumAccumulator> {
    @Override
    public SumAccumulator create(Accumulators task) {
      return new IntegerSumAccumulator(this, task);
    }
  }

  private final ArgumentValues values;
  private final @Nullable Add step;
  private final boolean months;
  private final BlockSum block;
  private final GroupStates.Longs sums;
  private final GroupStates.Longs overflowed;

  private IntegerSumAccumulator(Of sum, Accumulators task) {
    values = task.argument(sum.column()).asNumbers();
    Add add = sum.step();
    step = add == null || wraps(add) ? null : add;
    months = add != null && add.dataType() instanceof YearMonthIntervalType;
    block = new BlockSum(task);
    sums = task.states().longs(0);
    overflowed = task.states().longs(0);
  }

  static boolean wraps(Add step) {
    return step.evalMode().equals(EvalMode.LEGACY()) && step.dataType() instanceof LongType;
  }

  @Override
  public void add(GroupedRows rows) {
    if ((!rows.grouped && overflowed.get(0) != 0) || (rows.hasFewGroups() && addInAnyOrder(rows))) {
      return;
    }
    long[] totals = sums.array();
    long[] numbers = values.longs();
    int[] list = rows.list();
    for (int i = 0; i < rows.count; i++) {
      int group = rows.groups[i];
      long sum = totals[group];
      long value = numbers[list[i]];
      long next = sum + value;
      if (months ? next != (int) next : ((sum ^ next) & (value ^ next)) < 0) {
        overflow(group, sum, value);
      }
      totals[group] = next;
    }
  }

  @Override
  public FlatVector sums(int from, int rows) {
    ValueType type = months ? ValueType.INT : ValueType.LONG;
    return NullMasks.nullWhereSet(
        new FlatVector(type, rows, sums.copy(from, rows), null), overflowed, from);
  }

  /** Adds nothing, and returns false, if a sum could overflow on the way. */
  private boolean addInAnyOrder(GroupedRows rows) {
    long[] totals = sums.array();
    block.compute(values, rows);
    for (int group = 0; step != null && group < rows.groupCount; group++) {
      if (!block.staysWithin(totals[group], months ? Integer.MAX_VALUE : Long.MAX_VALUE)) {
        return false;
      }
    }
    for (int group = 0; group < rows.groupCount; group++) {
      totals[group] += block.sum(group);
    }
    return true;
  }

  /** Spark's step raises its own error here, or in try mode gives null. */
  private void overflow(int group, long sum, long value) {
    if (step == null) {
      return;
    }
    if (!step.evalMode().equals(EvalMode.TRY())) {
      List<Expression> operands =
          List.of(literal(sum, step.dataType()), literal(value, step.dataType()));
      var _ = step.withNewChildren(Scala.seq(operands)).eval(InternalRow.empty());
    }
    overflowed.array()[group] = 1;
  }

  private Literal literal(long value, DataType type) {
    return months ? new Literal((int) value, type) : new Literal(value, type);
  }
}
