package dev.kindling.operator.window;

import java.util.Objects;

/** Ends the translation of a window. Its message is the reason that the user is given. */
final class UnsupportedWindowException extends Exception {
  private static final long serialVersionUID = 1;

  UnsupportedWindowException(String reason) {
    super(reason, null, false, false);
  }

  String reason() {
    return Objects.requireNonNull(getMessage());
  }
}
