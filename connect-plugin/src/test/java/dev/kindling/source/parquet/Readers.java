package dev.kindling.source.parquet;

import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Tells which readers have taken files since it was made. */
record Readers(Map<String, Long> before) {
  static Readers fromNow() {
    return new Readers(ParquetReads.stats());
  }

  /** {@code kindling}, and {@code spark_} with each reason. */
  Set<String> used() {
    return ParquetReads.stats().entrySet().stream()
        .filter(stat -> stat.getValue() > before.getOrDefault(stat.getKey(), 0L))
        .map(stat -> stat.getKey().substring("parquet_".length()))
        .collect(Collectors.toSet());
  }
}
