package dev.kindling.kernels;

import java.lang.System.Logger.Level;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Logs faults that Kindling works around. One fault can recur for every query, so once each. */
public final class Warnings {
  private static final Set<String> SEEN = ConcurrentHashMap.newKeySet();

  private Warnings() {}

  /** Logs the message, unless it was logged before with a cause of the same class. */
  public static void once(String message, @Nullable Throwable cause) {
    if (SEEN.add(message + (cause == null ? "" : cause.getClass().getName()))) {
      System.getLogger("dev.kindling").log(Level.WARNING, message, cause);
    }
  }
}
