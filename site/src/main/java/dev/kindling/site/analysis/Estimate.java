package dev.kindling.site.analysis;

import dev.kindling.site.results.Measurement;
import org.apache.commons.math3.distribution.BinomialDistribution;
import org.jspecify.annotations.Nullable;

/**
 * A median, or a ratio of medians, with the range that noise leaves for it.
 *
 * @param judged false if there are too few samples to know the noise
 */
public record Estimate(double median, double low, double high, boolean judged) {
  /** Samples of one run share a JVM and a minute, so they understate the noise between runs. */
  public static final double LEAST_CHANGE = 1.05;

  private static final int LEAST_SAMPLES = 3;

  /**
   * The median in the base unit, with its 95% interval from order statistics, which assumes no
   * distribution. Up to eight samples, that is their whole range.
   */
  static Estimate of(Measurement measurement) {
    double[] sorted =
        measurement.samples().stream().mapToDouble(measurement.unit()::toBase).sorted().toArray();
    int n = sorted.length;
    int trimmed =
        Math.max(0, new BinomialDistribution(null, n, 0.5).inverseCumulativeProbability(0.025) - 1);
    return new Estimate(
        (sorted[(n - 1) / 2] + sorted[n / 2]) / 2,
        sorted[trimmed],
        sorted[n - 1 - trimmed],
        n >= LEAST_SAMPLES || measurement.unit().quantity().isCount());
  }

  /** This over the divisor, from the least to the most favourable pairing; null with a zero. */
  @Nullable Estimate over(Estimate divisor) {
    if (median == 0 || divisor.median == 0) {
      return null;
    }
    double ratio = median / divisor.median;
    if (low == 0 || divisor.low == 0) {
      return new Estimate(ratio, ratio, ratio, false);
    }
    return new Estimate(ratio, low / divisor.high, high / divisor.low, judged && divisor.judged);
  }

  /** Whether this is above the other by more than noise. compare.js has the same rule. */
  boolean clearlyAbove(Estimate other) {
    return low > other.high && median > other.median * LEAST_CHANGE;
  }
}
