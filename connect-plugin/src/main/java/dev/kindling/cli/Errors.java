package dev.kindling.cli;

import java.nio.file.FileSystemException;

/** Turns an exception into the one line that a user sees. */
public final class Errors {
  private Errors() {}

  /** The first line only: Spark's messages go on with the SQL text or the plan. */
  public static String describe(Throwable error) {
    String message = error.getMessage();
    String line = message == null ? "" : message.strip().lines().findFirst().orElse("");
    // Spark's Connect client puts the name of gRPC's class before its message.
    line = line.replaceFirst("^[\\w.]+\\.StatusRuntimeException: ", "");
    Throwable cause = error.getCause();
    if (cause != null && (line.isEmpty() || line.endsWith(":"))) {
      return describe(cause);
    }
    // These say only the name of the file or class.
    boolean terse = error instanceof FileSystemException || error instanceof ClassNotFoundException;
    return terse || line.isEmpty() ? (error.getClass().getSimpleName() + " " + line).strip() : line;
  }
}
