package dev.kindling.kernels.vector;

import java.math.BigInteger;

/** Converts 128-bit integers, which vectors hold as two longs, for the rare rows that need more. */
public final class Int128 {
  private static final BigInteger LOWER_HALF =
      BigInteger.ONE.shiftLeft(Long.SIZE).subtract(BigInteger.ONE);

  private Int128() {}

  public static BigInteger toBigInteger(long high, long low) {
    BigInteger lower = BigInteger.valueOf(low);
    return high == low >> 63
        ? lower
        : BigInteger.valueOf(high).shiftLeft(Long.SIZE).or(lower.and(LOWER_HALF));
  }

  /** The upper half; {@link BigInteger#longValue} is the lower. */
  public static long high(BigInteger value) {
    return value.shiftRight(Long.SIZE).longValue();
  }

  public static int compare(long leftHigh, long leftLow, long rightHigh, long rightLow) {
    return leftHigh != rightHigh
        ? Long.compare(leftHigh, rightHigh)
        : Long.compareUnsigned(leftLow, rightLow);
  }
}
