package dev.kindling.operator.window;

import dev.kindling.exec.Budget;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.operator.aggregate.MomentFormulas;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A variance, a covariance or one of their kin over a frame. As with a {@link FloatingSumCall},
 * only Spark's order of rows rounds as Spark does, so a frame whose start has moved is read again.
 *
 * @param columns one or two of doubles
 * @param nullIfUndefined whether a frame with too few rows or no spread gives null, and not NaN
 */
record MomentsCall(
    Statistic statistic,
    List<Integer> columns,
    QualifyingRows filter,
    FrameSpec frame,
    boolean nullIfUndefined)
    implements WindowCall {
  /** A task looks whether it has been cancelled after this many updates, some milliseconds. */
  private static final long UPDATES_BETWEEN_CHECKS = 1 << 20;

  /** Each has as many fields in its buffer as in Spark. */
  enum Statistic {
    VAR_POP(3),
    VAR_SAMP(3),
    STDDEV_POP(3),
    STDDEV_SAMP(3),
    SKEWNESS(4),
    KURTOSIS(5),
    COVAR_POP(4),
    COVAR_SAMP(4),
    CORR(6);

    private final int fields;

    Statistic(int fields) {
      this.fields = fields;
    }
  }

  @Override
  public @Nullable Vector evaluate(WindowRows rows) {
    int[] counts = filter.countBefore(rows.batch());
    int[] passing = QualifyingRows.passing(counts);
    FrameBounds frames = rows.frames(frame);
    long[] x = rows.batch().column(columns.getFirst()).flat().values();
    long[] y = rows.batch().column(columns.getLast()).flat().values();
    boolean ofPairs = columns.size() == 2;
    long[][] moments = new long[statistic.fields][1];
    long[] results = new long[rows.size()];
    long[] valid = new long[Bits.words(results.length)];
    long updates = 0;
    // The start and the end count only the rows that pass.
    for (int row = 0, start = 0, next = 0; row < results.length; row++) {
      if (counts[frames.starts()[row]] != start) {
        start = counts[frames.starts()[row]];
        next = start;
        for (long[] field : moments) {
          field[0] = 0;
        }
      }
      int end = counts[frames.ends()[row]];
      updates += end - next;
      for (; next < end; next++) {
        double value = Double.longBitsToDouble(x[passing[next]]);
        if (ofPairs) {
          MomentFormulas.updatePair(moments, 0, value, Double.longBitsToDouble(y[passing[next]]));
        } else {
          MomentFormulas.update(moments, 0, value);
        }
      }
      if (end > start && !finish(moments, row, results, valid)) {
        return null;
      }
      if (updates > UPDATES_BETWEEN_CHECKS) {
        updates = 0;
        Budget.checkpoint();
      }
    }
    return new FlatVector(ValueType.DOUBLE, results.length, results, valid);
  }

  /** Sets one row's result, or returns false if Spark would divide by zero. */
  private boolean finish(long[][] moments, int row, long[] results, long[] valid) {
    double n = field(moments, 0);
    double m2 = field(moments, 2);
    boolean isUndefined =
        switch (statistic) {
          case VAR_POP, STDDEV_POP, COVAR_POP -> false;
          case VAR_SAMP, STDDEV_SAMP, COVAR_SAMP, CORR -> n == 1.0;
          case SKEWNESS, KURTOSIS -> m2 == 0.0;
        };
    double divisor =
        switch (statistic) {
          case VAR_POP, STDDEV_POP, COVAR_POP -> n;
          case VAR_SAMP, STDDEV_SAMP, COVAR_SAMP -> n - 1.0;
          case SKEWNESS -> Math.sqrt(m2 * m2 * m2);
          case KURTOSIS -> m2 * m2;
          case CORR -> Math.sqrt(field(moments, 4) * field(moments, 5));
        };
    double result =
        switch (statistic) {
          case VAR_POP, VAR_SAMP -> m2 / divisor;
          case STDDEV_POP, STDDEV_SAMP -> Math.sqrt(m2 / divisor);
          case SKEWNESS -> Math.sqrt(n) * field(moments, 3) / divisor;
          case KURTOSIS -> n * field(moments, 4) / divisor - 3.0;
          case COVAR_POP, COVAR_SAMP, CORR -> field(moments, 3) / divisor;
        };
    results[row] = Double.doubleToRawLongBits(isUndefined ? Double.NaN : result);
    valid[row >>> 6] |= (isUndefined && nullIfUndefined ? 0L : 1L) << row;
    return isUndefined || divisor != 0.0;
  }

  private static double field(long[][] moments, int field) {
    return MomentFormulas.get(moments[field], 0);
  }
}
