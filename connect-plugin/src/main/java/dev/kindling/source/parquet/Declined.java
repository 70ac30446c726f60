package dev.kindling.source.parquet;

/** Hands a file to Spark's reader, from however deep in a page. */
final class Declined extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Reason reason;

  Declined(Reason reason) {
    super(reason.text(), null, false, false);
    this.reason = reason;
  }

  /** Spark's reader alone decides what a damaged file gives, so there is nothing to describe. */
  static void unless(boolean sound) {
    if (!sound) {
      throw new Declined(Reason.ERROR);
    }
  }

  Reason reason() {
    return reason;
  }
}
