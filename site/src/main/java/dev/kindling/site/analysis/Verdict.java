package dev.kindling.site.analysis;

import dev.kindling.site.results.Quantity;

/** How one estimate stands to another, once noise is allowed for. */
public enum Verdict {
  BETTER,
  WORSE,
  NOISE,
  UNKNOWN;

  /** The verdict on a cost, such as a time, against a reference cost. */
  static Verdict of(Estimate cost, Estimate reference) {
    if (!cost.judged() || !reference.judged()) {
      return UNKNOWN;
    }
    if (cost.clearlyAbove(reference)) {
      return WORSE;
    }
    return reference.clearlyAbove(cost) ? BETTER : NOISE;
  }

  public String words(Quantity quantity) {
    return switch (this) {
      case BETTER -> quantity.isTime() ? "faster" : "less";
      case WORSE -> quantity.isTime() ? "slower" : "more";
      case NOISE -> "within noise";
      case UNKNOWN -> "few samples";
    };
  }
}
