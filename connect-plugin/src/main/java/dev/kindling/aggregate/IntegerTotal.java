package dev.kindling.aggregate;

import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.function.OnError;
import dev.kindling.support.Scala;
import dev.kindling.translate.Casts;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.YearMonthIntervalType;

/** A sum that is a bigint or a year-month interval. */
final class IntegerTotal implements Total {
  private final Add add;
  private final boolean interval;
  private final OnError onError;
  private final BlockSum block;
  private long sum;
  private boolean overflowed;

  /** Sums as {@code add}, Spark's own step, would. */
  IntegerTotal(Add add, Dense dense) {
    this.add = add;
    interval = add.dataType() instanceof YearMonthIntervalType;
    OnError mode = Casts.onError(add.evalMode());
    onError = interval && mode == OnError.WRAP ? OnError.RAISE : mode;
    block = new BlockSum(dense);
  }

  @Override
  public void add(Column values, long[] live, int count) {
    if (overflowed) {
      return;
    }
    block.compute(values, live, count);
    if (onError == OnError.WRAP
        || block.staysWithin(sum, interval ? Integer.MAX_VALUE : Long.MAX_VALUE)) {
      sum += block.sum();
    } else {
      addInOrder(values, live);
    }
  }

  @Override
  public void write(InternalRow buffer, int field) {
    if (overflowed) {
      buffer.setNullAt(field);
    } else if (interval) {
      buffer.setInt(field, (int) sum);
    } else {
      buffer.setLong(field, sum);
    }
  }

  private void addInOrder(Column values, long[] live) {
    for (int word = 0; word < Block.WORDS; word++) {
      for (long left = live[word]; left != 0; left &= left - 1) {
        long value = BlockSum.valueAt(values, Dense.row(word, left));
        long next = sum + value;
        if (interval ? next != (int) next : ((sum ^ next) & (value ^ next)) < 0) {
          // Spark's step raises its own error here, or in try mode gives null.
          Expression step = add.withNewChildren(Scala.seq(List.of(literal(sum), literal(value))));
          overflowed = step.eval(InternalRow.empty()) == null;
          return;
        }
        sum = next;
      }
    }
  }

  private Literal literal(long value) {
    return interval ? new Literal((int) value, add.dataType()) : new Literal(value, add.dataType());
  }
}
