package dev.kindling.operator.aggregate;

import dev.kindling.bridge.CatalystValues;
import dev.kindling.bridge.ValueTypes;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.kernels.vector.VectorBuilder;
import java.io.Serializable;
import java.util.function.IntFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.jspecify.annotations.Nullable;

/**
 * The last step of a sum or an average. Spark's own expression takes the decimals that are out of
 * the ordinary.
 */
sealed interface SumEvaluation extends Serializable {
  /**
   * The function's values. It may write to the sums' arrays.
   *
   * @param counts 0 for a group that has had no value
   * @param exact for decimals, a row's sum as Spark holds it
   */
  Vector evaluate(FlatVector sums, long[] counts, IntFunction<@Nullable Decimal> exact);

  /** The {@code try_sum} of integers or intervals. */
  record TrySum() implements SumEvaluation {
    @Override
    public Vector evaluate(FlatVector sums, long[] counts, IntFunction<@Nullable Decimal> exact) {
      return NullMasks.nullWhereZero(sums, counts);
    }
  }

  record DoubleAverage() implements SumEvaluation {
    @Override
    public Vector evaluate(FlatVector sums, long[] counts, IntFunction<@Nullable Decimal> exact) {
      long[] bits = sums.values();
      for (int row = 0; row < sums.size(); row++) {
        bits[row] =
            Double.doubleToRawLongBits(Double.longBitsToDouble(bits[row]) / (double) counts[row]);
      }
      return NullMasks.nullWhereZero(sums, counts);
    }
  }

  /**
   * Spark's expression is bound to the buffer. It raises the error of a sum that has overflowed, or
   * gives null.
   */
  record DecimalSum(Expression spark) implements SumEvaluation {
    @Override
    public Vector evaluate(FlatVector sums, long[] counts, IntFunction<@Nullable Decimal> exact) {
      for (int row = 0; sums.validity() != null && row < sums.size(); row++) {
        if (sums.isNull(row)) {
          var _ = spark.eval(buffer(exact.apply(row), counts[row] == 0));
        }
      }
      return NullMasks.nullWhereZero(sums, counts);
    }
  }

  /**
   * An average of decimals.
   *
   * @param spark bound to the buffer
   * @param extraDigits how many more decimal places the average has than the sum: at most 4
   */
  record DecimalAverage(Expression spark, int extraDigits) implements SumEvaluation {
    @Override
    public Vector evaluate(FlatVector sums, long[] counts, IntFunction<@Nullable Decimal> exact) {
      DataType type = spark.dataType();
      long factor = Math.powExact(10L, extraDigits);
      long limit = Long.MAX_VALUE / factor;
      VectorBuilder averages = new VectorBuilder(ValueTypes.of(type));
      averages.reserve(sums.size());
      for (int row = 0; row < sums.size(); row++) {
        long sum = sums.values()[row];
        if (counts[row] == 0) {
          averages.appendNull();
        } else if (!sums.isNull(row)
            && sums.high(row) == sum >> 63
            && sum > -limit
            && sum < limit) {
          // An average lies within its values' range, so it fits its type.
          averages.appendLong(divideHalfUp(sum * factor, counts[row]));
        } else {
          CatalystValues.append(averages, spark.eval(buffer(exact.apply(row), counts[row])), type);
        }
      }
      return averages.build();
    }

    private static long divideHalfUp(long dividend, long divisor) {
      long rest = Math.abs(dividend % divisor);
      return dividend / divisor + (rest >= divisor - rest ? Long.signum(dividend) : 0);
    }
  }

  private static InternalRow buffer(@Nullable Decimal sum, Object second) {
    return new GenericInternalRow(new Object[] {sum, second});
  }
}
