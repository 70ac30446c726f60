package dev.kindling.kernels.vector;

/**
 * Throws an error that has had to wait, as it is. Scala throws checked exceptions without declaring
 * them, such as that of a failed UDF, so whoever puts errors off must catch {@link Exception}.
 */
public final class Rethrow {
  private Rethrow() {}

  /** It never returns; the result is for the caller's {@code throw}. */
  public static RuntimeException unchecked(Throwable error) {
    return Rethrow.<RuntimeException>as(error);
  }

  @SuppressWarnings({
    "unchecked",
    "TypeParameterUnusedInFormals"
  }) // The cast is erased, and only the compiler checks exceptions.
  private static <T extends Throwable> T as(Throwable error) throws T {
    throw (T) error;
  }
}
