package dev.kindling.source.parquet;

import dev.kindling.kernels.WarmUpThread;
import java.lang.System.Logger.Level;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import org.apache.spark.sql.execution.datasources.PartitionedFile;

/** Counts which reader took each file, or each split of a large one, in this JVM. */
public final class ParquetReads {
  private static final System.Logger LOG = System.getLogger("dev.kindling.parquet");
  private static final AtomicLong OPENED = new AtomicLong();
  private static final AtomicLongArray DECLINED = new AtomicLongArray(Reason.values().length);

  private ParquetReads() {}

  /** Rows for {@code kindling_stats()}. */
  public static Map<String, Long> stats() {
    Map<String, Long> stats = new LinkedHashMap<>();
    stats.put("parquet_kindling", OPENED.get());
    for (Reason reason : Reason.values()) {
      stats.put(
          "parquet_spark_" + reason.name().toLowerCase(Locale.ROOT), DECLINED.get(index(reason)));
    }
    return stats;
  }

  static void opened() {
    if (!WarmUpThread.isCurrent()) {
      OPENED.incrementAndGet();
    }
  }

  static void declined(PartitionedFile file, Reason reason) {
    // A table may have a million files.
    boolean first = DECLINED.getAndIncrement(index(reason)) == 0;
    LOG.log(
        first ? Level.INFO : Level.DEBUG,
        () -> "Spark's reader takes " + file.urlEncodedPath() + ": " + reason.text());
  }

  @SuppressWarnings("EnumOrdinal")
  private static int index(Reason reason) {
    return reason.ordinal();
  }
}
