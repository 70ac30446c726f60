package dev.kindling.kernels.data;

import java.util.Locale;

/** How a value is held in a kernel. Several SQL types share a lane: a date is an {@link #INT}. */
public enum Lane {
  /** One bit a row. */
  BOOL,
  INT,
  LONG,
  DOUBLE;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
