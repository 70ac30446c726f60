package dev.kindling.bench.results;

import com.fasterxml.jackson.annotation.JsonValue;

/** What samples count. Less is better in each. */
public enum Unit {
  SECONDS("s"),
  MILLIS("ms"),
  MICROS("us"),
  NANOS_A_ROW("ns/row"),
  CLASSES("classes"),
  PERCENT("%");

  private final String symbol;

  Unit(String symbol) {
    this.symbol = symbol;
  }

  @JsonValue
  public String symbol() {
    return symbol;
  }
}
