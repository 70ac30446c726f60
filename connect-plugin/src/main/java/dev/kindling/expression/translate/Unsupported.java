package dev.kindling.expression.translate;

/** Unwinds a translation to {@link Translator#translate}, which returns the message as a reason. */
final class Unsupported extends RuntimeException {
  private static final long serialVersionUID = 1;

  final String reason;

  Unsupported(String reason) {
    super(reason, null, false, false);
    this.reason = reason;
  }
}
