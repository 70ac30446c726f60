package dev.kindling.kernels.vector;

import dev.kindling.kernels.data.Lane;
import org.jspecify.annotations.Nullable;

/** How a value is held in a vector. Many SQL types share one: a date is an {@link #INT}. */
public enum ValueType {
  /** 0 or 1. */
  BOOLEAN(Lane.BOOL, 1),
  BYTE(Lane.INT, 1),
  SHORT(Lane.INT, 2),
  INT(Lane.INT, 4),
  /** Also timestamps, and the unscaled value of a decimal of up to 18 digits. */
  LONG(Lane.LONG, 8),
  /** The raw bits, as an int that is widened with its sign. */
  FLOAT(Lane.DOUBLE, 4),
  /** The raw bits. */
  DOUBLE(Lane.DOUBLE, 8),
  /** The unscaled value of a decimal of more than 18 digits. */
  INT128(Lane.LONG, 16),
  /** Strings, binary values, and nested values in the bytes that they have in Spark's rows. */
  BYTES(null, 0);

  private final @Nullable Lane lane;
  private final int width;

  ValueType(@Nullable Lane lane, int width) {
    this.lane = lane;
    this.width = width;
  }

  /** The lane in which kernels compute on it, if they do. */
  public @Nullable Lane lane() {
    return lane;
  }

  /** The significant bytes of a value; 0 if that varies. */
  public int width() {
    return width;
  }
}
