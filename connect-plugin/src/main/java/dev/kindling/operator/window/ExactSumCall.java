package dev.kindling.operator.window;

import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.Int128;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.kernels.vector.VectorBuilder;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/**
 * {@code sum} of integers, and {@code sum} or {@code avg} of decimals or intervals.
 *
 * @param sumLimit the magnitude at which Spark's sum overflows; infinite if it wraps around
 * @param division how the sum becomes an average, if it does
 */
record ExactSumCall(
    int column,
    QualifyingRows filter,
    FrameSpec frame,
    ValueType type,
    double sumLimit,
    @Nullable Division division)
    implements WindowCall {
  /**
   * The average has {@code digits} more digits after the point, and is rounded half up. It fits its
   * type if every value is below {@code valueLimit}.
   */
  record Division(int digits, double valueLimit) implements Serializable {}

  @Override
  public @Nullable Vector evaluate(WindowRows rows) {
    FlatVector values = rows.batch().column(column).flat();
    int[] counts = filter.countBefore(rows.batch());
    FrameBounds frames = rows.frames(frame);
    double largest = FrameSums.largest(values, counts);
    double bound = largest * frames.widest();
    if (bound >= sumLimit || (division != null && largest >= division.valueLimit())) {
      return null;
    }
    boolean wide = bound >= 0x1p63 && Double.isFinite(sumLimit);
    FlatVector sums =
        new FlatVector(
            type,
            rows.size(),
            FrameSums.narrow(values.values(), counts, frames),
            wide ? FrameSums.upperHalves(values, counts, frames) : null,
            QualifyingRows.occupied(counts, frames));
    return division == null ? sums : averages(sums, counts, frames, division.digits());
  }

  private Vector averages(FlatVector sums, int[] counts, FrameBounds frames, int digits) {
    long factor = Math.powExact(10L, digits);
    long largestNarrowSum = Long.MAX_VALUE / 2 / factor;
    VectorBuilder averages = new VectorBuilder(type);
    averages.reserve(sums.size());
    long high = 0;
    long low = 0;
    for (int row = 0; row < sums.size(); row++) {
      int count = counts[frames.ends()[row]] - counts[frames.starts()[row]];
      if (count == 0) {
        averages.appendNull();
        continue;
      }
      if (!frames.repeats(row)) {
        long sum = sums.values()[row];
        if (sums.high(row) == sum >> 63 && -largestNarrowSum <= sum && sum <= largestNarrowSum) {
          low = (sum * factor + Long.signum(sum) * (long) (count / 2)) / count;
          high = low >> 63;
        } else {
          BigInteger average =
              new BigDecimal(Int128.toBigInteger(sums.high(row), sum))
                  .divide(BigDecimal.valueOf(count), digits, RoundingMode.HALF_UP)
                  .unscaledValue();
          low = average.longValue();
          high = Int128.high(average);
        }
      }
      averages.appendInt128(high, low);
    }
    return averages.build();
  }
}
