package dev.kindling.kernels.vector;

import static java.math.RoundingMode.HALF_UP;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Against {@link BigDecimal}, on seeded values that crowd at the powers of two and ten. */
class Decimal128Test {
  private static final int ROUNDS = 200_000;

  private final Random random = new Random(1);

  @Test
  void computesAndRoundsAsBigDecimalDoes() {
    int fitted = 0;
    for (int round = 0; round < ROUNDS; round++) {
      BigDecimal x = value();
      BigDecimal y = value();
      int places = random.nextInt(39);
      int precision = random.nextBoolean() ? 38 : 1 + random.nextInt(38);
      Decimal128 actual = of(x);
      int step = random.nextInt(y.signum() == 0 ? 3 : 4);
      BigDecimal exact =
          switch (step) {
            case 0 -> x;
            case 1 -> {
              actual.add(of(y));
              yield x.add(y);
            }
            case 2 -> {
              actual.multiply(of(y));
              yield x.multiply(y);
            }
            default -> {
              actual.divide(of(y), places);
              yield x.divide(y, places, HALF_UP);
            }
          };
      BigDecimal expected = exact.setScale(places, HALF_UP);
      boolean fits = expected.precision() <= precision;
      fitted += fits ? 1 : 0;
      assertThat(actual.round(precision, places) ? actual.toBigDecimal() : null)
          .as("step %d of %s and %s, to (%d, %d)", step, x, y, precision, places)
          .isEqualTo(fits ? expected : null);
    }
    assertThat(fitted).isGreaterThan(ROUNDS / 3);
  }

  @Test
  void comparesAcrossScales() {
    for (int round = 0; round < ROUNDS; round++) {
      BigDecimal x = value();
      BigDecimal y = round % 8 == 0 ? x.stripTrailingZeros() : value();
      assertThat(Integer.signum(of(x).compare(of(y))))
          .as("%s and %s", x, y)
          .isEqualTo(x.compareTo(y));
    }
  }

  private BigDecimal value() {
    BigInteger near = BigInteger.valueOf(random.nextInt(-2, 3));
    BigInteger digits =
        switch (random.nextInt(5)) {
          case 0 -> BigInteger.TWO.pow(random.nextInt(127)).add(near);
          case 1 -> BigInteger.TEN.pow(random.nextInt(38)).add(near);
          case 2 -> BigInteger.TEN.pow(random.nextInt(38)).multiply(BigInteger.valueOf(5));
          case 3 -> BigInteger.TEN.pow(1 + random.nextInt(38)).subtract(BigInteger.ONE);
          default -> new BigInteger(random.nextInt(127), random);
        };
    return new BigDecimal(random.nextBoolean() ? digits : digits.negate(), random.nextInt(39));
  }

  private static Decimal128 of(BigDecimal value) {
    Decimal128 decimal = new Decimal128();
    BigInteger digits = value.unscaledValue();
    decimal.set(Int128.high(digits), digits.longValue(), value.scale());
    return decimal;
  }
}
