package dev.kindling.kernels.function;

import dev.kindling.kernels.lanes.Value;
import java.math.BigInteger;

/**
 * Division as multiplication. With {@code m = ceil(2^s / d)} and {@code e = m * d - 2^s}, {@code (x
 * * m) >> s} is {@code x / d + x * e / (d * 2^s)} rounded down, which is the true quotient whenever
 * {@code x * e < 2^s}.
 */
final class Reciprocal {
  private Reciprocal() {}

  /** {@code x / divisor} for an int in {@code [0, max]}, by a product that fits 32 bits. */
  static Value divide(Value x, int divisor, int max) {
    int twos = Integer.numberOfTrailingZeros(divisor);
    long odd = divisor >> twos;
    long limit = max >> twos;
    for (int shift = 0; shift < Integer.SIZE; shift++) {
      long multiplier = Math.ceilDiv(1L << shift, odd);
      if (limit * multiplier < 1L << 32
          && limit * (multiplier * odd - (1L << shift)) < 1L << shift) {
        return x.ushr(twos).mul(multiplier).ushr(shift);
      }
    }
    throw new IllegalArgumentException("no 32-bit product divides " + max + " by " + divisor);
  }

  static Value remainder(Value x, int divisor, int max) {
    return x.sub(divide(x, divisor, max).mul(divisor));
  }

  static long intMultiplier(long divisor) {
    return multiplier(divisor, Integer.SIZE);
  }

  static long longMultiplier(long divisor) {
    return multiplier(divisor, Long.SIZE);
  }

  /**
   * The multiplier for magnitudes up to {@code 2^(bits - 1)}. With {@code k = ceil(log2 |d|)} and
   * {@code s = bits - 1 + k}, {@code e < |d| <= 2^k} gives the bound above, and {@code m} fits
   * {@code bits} unsigned bits. It means nothing for 0 and ±1.
   */
  private static long multiplier(long divisor, int bits) {
    BigInteger magnitude = BigInteger.valueOf(divisor).abs().max(BigInteger.ONE);
    BigInteger power = BigInteger.ONE.shiftLeft(bits + (int) shift(divisor));
    return power.add(magnitude).subtract(BigInteger.ONE).divide(magnitude).longValue();
  }

  /** What is left of {@code s} after taking the upper half of the product: {@code k - 1}. */
  static long shift(long divisor) {
    long magnitude = divisor < 0 ? -divisor : divisor;
    return Long.SIZE - 1L - Long.numberOfLeadingZeros(magnitude - 1);
  }
}
