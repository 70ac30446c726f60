package dev.kindling.kernels.function;

/** What a function does with a row for which SQL has no answer. */
public enum OnError {
  /** Keeps the wrapped value, as with ANSI mode off. */
  WRAP(""),
  /** Gives null, as the {@code try_} functions do. */
  NULL("?"),
  /** Flags the block, so that Spark raises its own error. */
  RAISE("!"),
  /** Flags the block because Spark has an answer that no lane holds, such as a wide decimal. */
  DEFER("~");

  private final String suffix;

  OnError(String suffix) {
    this.suffix = suffix;
  }

  /** What follows the function's name in a shape. */
  String suffix() {
    return suffix;
  }
}
