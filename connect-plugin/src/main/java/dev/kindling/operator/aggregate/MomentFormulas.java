package dev.kindling.operator.aggregate;

import dev.kindling.spark.Differences;

/**
 * Updates and merges the moments behind a variance or a correlation. Every formula has the
 * operations of Spark's in the same order, so that each rounds the same way. A buffer is an array
 * for each field, which holds the bits of a double for each group.
 */
public final class MomentFormulas {
  private MomentFormulas() {}

  /**
   * The fields are the count, the mean, and the sums of the deviations' second to fourth powers.
   */
  public static void update(long[][] held, int group, double value) {
    double n = get(held[0], group) + 1.0;
    double mean = get(held[1], group);
    double delta = value - mean;
    double deltaN = delta / n;
    double m2 = get(held[2], group) + delta * (delta - deltaN);
    set(held[0], group, n);
    set(held[1], group, mean + deltaN);
    set(held[2], group, m2);
    if (held.length > 3) {
      double delta2 = delta * delta;
      double deltaN2 = deltaN * deltaN;
      double m3 = get(held[3], group) - 3.0 * deltaN * m2 + delta * (delta2 - deltaN2);
      set(held[3], group, m3);
      if (held.length > 4) {
        double m4 = get(held[4], group) - 4.0 * deltaN * m3 - 6.0 * deltaN2 * m2;
        set(held[4], group, m4 + delta * (delta * delta2 - deltaN * deltaN2));
      }
    }
  }

  /**
   * The fields are the count, the two means, and the sums of the deviations' products and squares.
   */
  public static void updatePair(long[][] held, int group, double x, double y) {
    double n = get(held[0], group) + 1.0;
    double dx = x - get(held[1], group);
    double dy = y - get(held[2], group);
    double xMean = get(held[1], group) + dx / n;
    double yMean = get(held[2], group) + dy / n;
    set(held[0], group, n);
    set(held[1], group, xMean);
    set(held[2], group, yMean);
    set(held[3], group, get(held[3], group) + dx * (y - yMean));
    if (held.length > 4) {
      set(held[4], group, get(held[4], group) + dx * (x - xMean));
      set(held[5], group, get(held[5], group) + dy * (y - yMean));
    }
  }

  /** The higher moments go first, since they read the lower ones as they were. */
  static void mergeSingle(double[] left, double[] right) {
    double n1 = left[0];
    double n2 = right[0];
    double n = n1 + n2;
    double delta = skips(n1, n2) ? 0.0 : right[1] - left[1];
    double deltaN = n == 0.0 ? 0.0 : delta / n;
    left[4] =
        left[4]
            + right[4]
            + deltaN * deltaN * deltaN * delta * n1 * n2 * (n1 * n1 - n1 * n2 + n2 * n2)
            + 6.0 * deltaN * deltaN * (n1 * n1 * right[2] + n2 * n2 * left[2])
            + 4.0 * deltaN * (n1 * right[3] - n2 * left[3]);
    left[3] =
        left[3]
            + right[3]
            + deltaN * deltaN * delta * n1 * n2 * (n1 - n2)
            + 3.0 * deltaN * (n1 * right[2] - n2 * left[2]);
    left[2] = left[2] + right[2] + delta * deltaN * n1 * n2;
    left[1] = mean(left[1], right[1], deltaN, n1, n2);
    left[0] = n;
  }

  static void mergePair(double[] left, double[] right) {
    double n1 = left[0];
    double n2 = right[0];
    double n = n1 + n2;
    double dx = skips(n1, n2) ? 0.0 : right[1] - left[1];
    double dy = skips(n1, n2) ? 0.0 : right[2] - left[2];
    double dxN = n == 0.0 ? 0.0 : dx / n;
    double dyN = n == 0.0 ? 0.0 : dy / n;
    left[0] = n;
    left[1] = mean(left[1], right[1], dxN, n1, n2);
    left[2] = mean(left[2], right[2], dyN, n1, n2);
    left[3] = left[3] + right[3] + dx * dyN * n1 * n2;
    left[4] = left[4] + right[4] + dx * dxN * n1 * n2;
    left[5] = left[5] + right[5] + dy * dyN * n1 * n2;
  }

  private static boolean skips(double n1, double n2) {
    return Differences.skipsEmptyMoments() && (n1 == 0.0 || n2 == 0.0);
  }

  private static double mean(double left, double right, double step, double n1, double n2) {
    if (skips(n1, n2)) {
      return n1 == 0.0 ? right : left;
    }
    return left + step * n2;
  }

  public static double get(long[] field, int group) {
    return Double.longBitsToDouble(field[group]);
  }

  static void set(long[] field, int group, double value) {
    field[group] = Double.doubleToRawLongBits(value);
  }
}
