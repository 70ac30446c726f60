package dev.kindling.kernels;

import static dev.kindling.kernels.shape.Term.apply;

import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.function.Conditionals;
import dev.kindling.kernels.function.Dates;
import dev.kindling.kernels.function.Integers;
import dev.kindling.kernels.shape.BoundShape;
import dev.kindling.kernels.shape.Term;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Values and shapes that several tests use. */
public final class Samples {
  public static final Term DATE = new Term.Column(Lane.INT, 0);

  private static final long[] INTS = {
    0,
    1,
    -1,
    2,
    -2,
    7,
    12,
    13,
    29,
    31,
    32,
    63,
    64,
    127,
    128,
    -129,
    32_768,
    46_341,
    -65_536,
    19_782,
    178_956_970,
    -178_956_971,
    Integer.MAX_VALUE,
    Integer.MIN_VALUE,
    Integer.MIN_VALUE + 1
  };
  private static final long[] LONGS = {
    1L << 31,
    -(1L << 31) - 1,
    1L << 32,
    3_037_000_500L,
    (1L << 52) - 1,
    1L << 52,
    (1L << 53) + 1,
    Long.MAX_VALUE,
    Long.MIN_VALUE,
    Long.MIN_VALUE + 1
  };
  private static final double[] DOUBLES = {
    0.0,
    -0.0,
    1,
    -1,
    0.1,
    3,
    Double.MIN_VALUE,
    Double.MAX_VALUE,
    Double.NaN,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY
  };

  private Samples() {}

  public static long[] corners(Lane lane) {
    return switch (lane) {
      case BOOL -> new long[] {0, -1};
      case INT -> INTS.clone();
      case LONG -> LongStream.concat(Arrays.stream(INTS), Arrays.stream(LONGS)).toArray();
      case DOUBLE -> DoubleStream.of(DOUBLES).mapToLong(Double::doubleToLongBits).toArray();
    };
  }

  /** A corner, or a number of any magnitude. */
  public static long any(Lane lane, Random random) {
    if (lane == Lane.BOOL || random.nextInt(3) == 0) {
      long[] corners = corners(lane);
      return corners[random.nextInt(corners.length)];
    }
    long number = random.nextLong() >> random.nextInt(lane == Lane.INT ? 32 : 0, 64);
    return lane == Lane.DOUBLE ? Double.doubleToLongBits(number / 7.0) : number;
  }

  /** Entry k is {@code greatest(add_months(d, k), date_add(d, k), last_day(d))}. */
  public static BoundShape ladder(int entries) {
    return Kernel.shape(
        IntStream.rangeClosed(1, entries)
            .mapToObj(
                k ->
                    apply(
                        Conditionals.GREATEST,
                        apply(Dates.ADD_MONTHS.raising(), DATE, Term.of(k)),
                        apply(Integers.ADD.wrapping(), DATE, Term.of(k)),
                        apply(Dates.LAST_DAY, DATE)))
            .toArray(Term[]::new));
  }
}
