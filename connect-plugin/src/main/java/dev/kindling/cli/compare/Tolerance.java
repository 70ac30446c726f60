package dev.kindling.cli.compare;

import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How far two floating values may be apart, and count as one.
 *
 * @param lastDigit the most by which {@code round} may then go the other way, or 0
 */
record Tolerance(boolean isExact, double lastDigit) {
  static final Tolerance NONE = new Tolerance(true, 0);

  /** What adding in another order can do. */
  static final Tolerance SUM = new Tolerance(false, 0);

  /** Some million additions, each off by a part in 10^16. */
  private static final double RELATIVE_ERROR = 1e-9;

  /** Takes the values of {@link QueryResult#rows}, or whole rows. */
  boolean matches(@Nullable Object a, @Nullable Object b) {
    if (Objects.equals(a, b)) {
      return true;
    }
    return !isExact
        && switch (a) {
          case Double x when b instanceof Double y -> isClose(x, y, 0);
          case Float x when b instanceof Float y -> isClose(x, y, Math.ulp(x));
          case List<?> x when b instanceof List<?> y ->
              x.size() == y.size()
                  && IntStream.range(0, x.size()).allMatch(at -> matches(x.get(at), y.get(at)));
          case null, default -> false;
        };
  }

  private boolean isClose(double a, double b, double precision) {
    if (!Double.isFinite(a) || !Double.isFinite(b)) {
      return false;
    }
    // Terms that cancel leave an error that is small beside them, not beside the sum.
    double allowed = precision + RELATIVE_ERROR * Math.max(1, Math.abs(a));
    allowed += Math.min(lastDigit, Math.pow(10, -Math.max(places(a), places(b))));
    return Math.abs(a - b) <= allowed;
  }

  private static int places(double value) {
    return Math.max(0, BigDecimal.valueOf(value).stripTrailingZeros().scale());
  }
}
