package dev.kindling.warmup;

import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.ThreadContext;
import org.apache.logging.log4j.core.Filter;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.filter.DynamicThresholdFilter;
import org.apache.logging.log4j.core.util.KeyValuePair;

/** Drops what this thread logs, until it is closed. Spark logs several lines for each scan. */
final class MutedLog implements AutoCloseable {
  private static final String KEY = "kindling.muted";

  /** It holds only for threads that have the key. */
  private final Filter filter =
      DynamicThresholdFilter.createFilter(
          KEY, new KeyValuePair[0], Level.OFF, Filter.Result.NEUTRAL, Filter.Result.DENY);

  MutedLog() {
    ThreadContext.put(KEY, "true");
    if (LogManager.getContext(false) instanceof LoggerContext log) {
      log.addFilter(filter);
    }
  }

  @Override
  public void close() {
    ThreadContext.remove(KEY);
    if (LogManager.getContext(false) instanceof LoggerContext log) {
      log.removeFilter(filter);
    }
  }
}
