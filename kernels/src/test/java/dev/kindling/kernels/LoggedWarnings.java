package dev.kindling.kernels;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;

/** Collects what Kindling logs until it is closed. */
final class LoggedWarnings implements AutoCloseable {
  final List<String> messages = new CopyOnWriteArrayList<>();
  private final Logger logger = Logger.getLogger("dev.kindling");

  LoggedWarnings() {
    logger.setFilter(entry -> !messages.add(entry.getMessage()));
  }

  @Override
  public void close() {
    logger.setFilter(null);
  }
}
