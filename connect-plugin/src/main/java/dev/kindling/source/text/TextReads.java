package dev.kindling.source.text;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** Counts the CSV and JSON records that each parser took in this JVM, as files are closed. */
public final class TextReads {
  private static final AtomicLong BY_KINDLING = new AtomicLong();
  private static final AtomicLong BY_SPARK = new AtomicLong();

  private TextReads() {}

  /** Rows for {@code kindling_stats()}. */
  public static Map<String, Long> stats() {
    Map<String, Long> stats = new LinkedHashMap<>();
    stats.put("text_records_kindling", BY_KINDLING.get());
    stats.put("text_records_spark", BY_SPARK.get());
    return stats;
  }

  static void add(long byKindling, long bySpark) {
    BY_KINDLING.addAndGet(byKindling);
    BY_SPARK.addAndGet(bySpark);
  }
}
