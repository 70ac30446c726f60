package dev.kindling.queries;

import java.util.Map;
import java.util.TreeMap;

/**
 * A query with its settings. The seed decides all of them.
 *
 * @param meaning the settings that change its answer
 * @param tuning the settings that change only how Spark runs it
 * @param tier the value of {@code spark.kindling.tier}
 */
record RandomQuery(
    long seed, Map<String, String> meaning, Map<String, String> tuning, String tier, String sql) {

  static RandomQuery of(long seed) {
    Dice dice = new Dice(seed);
    boolean ansi = dice.chance(60);
    Map<String, String> meaning = new TreeMap<>();
    meaning.put("spark.sql.ansi.enabled", Boolean.toString(ansi));
    meaning.put("spark.sql.session.timeZone", dice.oneOf("UTC", "UTC", "America/Los_Angeles"));
    return new RandomQuery(
        seed,
        meaning,
        tuning(dice),
        // Only a pinned tier keeps the cost model from declining tables this small.
        dice.oneOf("primitives", "primitives", "fused", "fused", "spark", "auto"),
        new QueryGenerator(dice, ansi).query());
  }

  /** All of Spark's settings. */
  Map<String, String> settings() {
    Map<String, String> all = new TreeMap<>(meaning);
    all.putAll(tuning);
    return all;
  }

  /** A script that repeats it. */
  @Override
  public String toString() {
    StringBuilder script = new StringBuilder("-- seed " + seed + "\n");
    settings().forEach((key, value) -> script.append("SET %s=%s;\n".formatted(key, value)));
    return script + "SET spark.kindling.tier=" + tier + ";\n" + sql + ";";
  }

  private static Map<String, String> tuning(Dice dice) {
    Map<String, String> set = new TreeMap<>();
    boolean adaptive = dice.chance(70);
    boolean coalesces = adaptive && dice.chance(80);
    set.put("adaptive.enabled", Boolean.toString(adaptive));
    set.put("adaptive.coalescePartitions.enabled", Boolean.toString(coalesces));
    // Uncoalesced, each partition is a task, and 200 of them take a second.
    int many = dice.chance(10) && coalesces ? 2000 : 200;
    int partitions = dice.chance(coalesces ? 25 : 3) ? many : dice.oneOf(1, 2, 2, 3, 7);
    set.put("shuffle.partitions", Integer.toString(partitions));
    if (dice.chance(40)) {
      set.put("autoBroadcastJoinThreshold", "-1");
      set.put("adaptive.autoBroadcastJoinThreshold", dice.oneOf("-1", "10m"));
      set.put("adaptive.maxShuffledHashJoinLocalMapThreshold", dice.oneOf("0", "64m"));
    }
    if (dice.chance(15)) {
      set.put("adaptive.advisoryPartitionSizeInBytes", "16k");
      set.put("adaptive.coalescePartitions.minPartitionSize", "1k");
      set.put("adaptive.skewJoin.skewedPartitionThresholdInBytes", "1k");
      set.put("adaptive.skewJoin.skewedPartitionFactor", "1");
      set.put("adaptive.forceOptimizeSkewedJoin", "true");
    }
    if (dice.chance(15)) {
      set.put("optimizer.runtime.bloomFilter.applicationSideScanSizeThreshold", "0");
      set.put("optimizer.dynamicPartitionPruning.reuseBroadcastOnly", "false");
    }
    Map<String, String> rare =
        new TreeMap<>(
            Map.of(
                "codegen.wholeStage", "false",
                "exchange.reuse", "false",
                "execution.topKSortFallbackThreshold", "5",
                "execution.useObjectHashAggregateExec", "false",
                "parquet.columnarReaderBatchSize", "100",
                "sources.bucketing.autoBucketedScan.enabled", "false",
                "legacy.bucketedTableScan.outputOrdering", "true"));
    rare.forEach(
        (key, value) -> {
          if (dice.chance(7)) {
            set.put(key, value);
          }
        });
    Map<String, String> prefixed = new TreeMap<>();
    set.forEach((key, value) -> prefixed.put("spark.sql." + key, value));
    return prefixed;
  }
}
