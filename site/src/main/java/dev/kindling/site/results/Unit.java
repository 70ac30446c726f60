package dev.kindling.site.results;

import com.fasterxml.jackson.annotation.JsonValue;

/** The unit of a sample. Units of one quantity can share an axis. */
public enum Unit {
  SECONDS("s", Quantity.TIME, 1e9),
  MILLISECONDS("ms", Quantity.TIME, 1e6),
  MICROSECONDS("us", Quantity.TIME, 1e3),
  NANOSECONDS("ns", Quantity.TIME, 1),
  NANOSECONDS_A_ROW("ns/row", Quantity.TIME_A_ROW, 1),
  CLASSES("classes", Quantity.CLASSES, 1),
  BYTES("bytes", Quantity.BYTES, 1),
  PERCENT("%", Quantity.SHARE, 1);

  private final String symbol;
  private final Quantity quantity;
  private final double scale;

  Unit(String symbol, Quantity quantity, double scale) {
    this.symbol = symbol;
    this.quantity = quantity;
    this.scale = scale;
  }

  @JsonValue
  public String symbol() {
    return symbol;
  }

  public Quantity quantity() {
    return quantity;
  }

  /** The sample in its quantity's base unit, which for time is the nanosecond. */
  public double toBase(double sample) {
    return sample * scale;
  }
}
