package dev.kindling.site.results;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.Locale;

/** What a unit measures, and how an amount of it is written. */
public enum Quantity {
  TIME("Time"),
  TIME_A_ROW("Time a row"),
  CLASSES("Classes"),
  BYTES("Size"),
  SHARE("Share");

  private static final MathContext THREE_DIGITS = new MathContext(3);

  private final String title;

  Quantity(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  public boolean isTime() {
    return this == TIME || this == TIME_A_ROW;
  }

  /** A count has no clock in it, so one sample settles it. */
  public boolean isCount() {
    return this == CLASSES || this == BYTES;
  }

  /** Writes an amount that is in the base unit. */
  public String format(double amount) {
    BigDecimal exact = BigDecimal.valueOf(amount);
    BigDecimal rounded = exact.round(THREE_DIGITS);
    return switch (this) {
      case TIME -> scaled(rounded, "ns", "µs", "ms", "s");
      case TIME_A_ROW -> plain(rounded) + " ns/row";
      case CLASSES -> plain(exact.setScale(1, RoundingMode.HALF_UP));
      case BYTES -> scaled(rounded, "B", "kB", "MB", "GB");
      case SHARE -> plain(rounded) + "%";
    };
  }

  /** Writes a ratio, rounded down, so that one which misses its target never reads as equal. */
  public static String times(double ratio) {
    // The first rounding drops the error of the division: 0.3 / 0.1 is 2.9999999999999996.
    BigDecimal clean = BigDecimal.valueOf(ratio).round(new MathContext(12));
    return plain(clean.round(new MathContext(ratio < 1 ? 2 : 3, RoundingMode.DOWN))) + "×";
  }

  private static String scaled(BigDecimal amount, String... units) {
    if (amount.signum() == 0) {
      return "0";
    }
    int step = Math.clamp((amount.precision() - amount.scale() - 1) / 3, 0, units.length - 1);
    return plain(amount.movePointLeft(3 * step)) + " " + units[step];
  }

  private static String plain(BigDecimal number) {
    return new DecimalFormat("#,##0.#########", DecimalFormatSymbols.getInstance(Locale.ROOT))
        .format(number);
  }
}
