package dev.kindling.source.cache;

import dev.kindling.bridge.ColumnType;
import dev.kindling.cache.CacheSerializer;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.data.Lane;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.columnar.CachedBatch;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.types.StructField;

/**
 * Measures the cache's format alone, under Spark's own operators: see docs/internals/cache.md. A
 * JVM has one cache format, so each run measures one.
 */
final class CacheBenchmark {
  private static final String SERIALIZER = "spark.sql.cache.serializer";
  private static final String KINDLING = CacheSerializer.class.getName();
  private static final String DAYS =
      """
      SELECT
        if(id % 31 = 0, NULL, date_add(DATE'2020-01-01', int(id % 1460))) AS d,
        date_add(DATE'2021-01-01', int(id % 1500)) AS d2, int(id % 3650) AS i, id AS l,
        make_ym_interval(int(id % 20), int(id % 12)) AS ym
      FROM range(0, 4000000, 1, 2)
      """;

  private CacheBenchmark() {}

  /** Takes {@code stock} or {@code kindling}, then any Parquet files to measure beside days. */
  public static void main(String[] args) {
    SparkSession.Builder builder =
        SparkSession.builder().master("local[2]").config("spark.ui.enabled", "false");
    builder.config("spark.driver.host", "127.0.0.1");
    switch (args.length == 0 ? "" : args[0]) {
      case "kindling" -> builder.config(SERIALIZER, KINDLING);
      case "stock" -> {}
      default -> throw new IllegalArgumentException("usage: stock|kindling [PARQUET]...");
    }
    try (SparkSession spark = builder.getOrCreate()) {
      spark.sql(DAYS).createOrReplaceTempView("t");
      measure(spark, "days", "i + 1", "*");
      for (String file : Arrays.asList(args).subList(1, args.length)) {
        spark.read().parquet(file).createOrReplaceTempView("t");
        measure(spark, file, "*");
      }
    }
  }

  private static void measure(SparkSession spark, String table, String... projections) {
    Runnable build =
        () -> {
          spark.table("t").unpersist(true);
          spark.sql("CACHE TABLE t");
        };
    System.out.printf("%s: build %d ms%n", table, medianMillis(3, build));
    var stored = spark.sparkContext().getRDDStorageInfo()[0];
    System.out.printf("%s: %d bytes%n", table, stored.memSize() + stored.diskSize());
    for (String projection : projections) {
      Runnable read =
          () ->
              spark.table("t").selectExpr(projection).write().format("noop").mode("append").save();
      System.out.printf("%s: SELECT %s %d ms%n", table, projection, medianMillis(5, read));
    }
    if (table.equals("days") && spark.conf().get(SERIALIZER).equals(KINDLING)) {
      measureBlocks(spark);
    }
    spark.table("t").unpersist(true);
  }

  /** Decodes each column as a kernel does, in this thread. */
  private static void measureBlocks(SparkSession spark) {
    InMemoryRelation relation = Tables.scan(spark.table("t")).relation();
    var batches = (CachedBatch[]) relation.cacheBuilder().cachedColumnBuffers().take(100);
    StructField[] fields = relation.schema().fields();
    for (int index = 0; index < fields.length; index++) {
      ColumnType type = ColumnType.of(fields[index].dataType());
      Column block = new Column(type.slotBytes() == Long.BYTES ? Lane.LONG : Lane.INT);
      double best = Double.MAX_VALUE;
      for (int run = 0; run < 200; run++) {
        long rows = 0;
        long start = System.nanoTime();
        for (CachedBatch batch : batches) {
          StoredColumn source = StoredBatch.open(batch, index, type);
          for (int from = 0; from < batch.numRows(); from += Block.ROWS) {
            int count = Math.min(Block.ROWS, batch.numRows() - from);
            source.slice(from, count).read(0, count, block);
          }
          rows += batch.numRows();
        }
        best = Math.min(best, (double) (System.nanoTime() - start) / rows);
      }
      System.out.printf("days: blocks of %s %.2f ns a row%n", fields[index].name(), best);
    }
  }

  private static long taskCpuNanos() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("Executor task"))
        .mapToLong(
            thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.threadId()))
        .sum();
  }

  /** The tasks' processor time: the median of some runs, after one to warm up. */
  private static long medianMillis(int runs, Runnable work) {
    work.run();
    long[] nanos = new long[runs];
    for (int run = 0; run < runs; run++) {
      long start = taskCpuNanos();
      work.run();
      nanos[run] = taskCpuNanos() - start;
    }
    Arrays.sort(nanos);
    return nanos[runs / 2] / 1_000_000;
  }
}
