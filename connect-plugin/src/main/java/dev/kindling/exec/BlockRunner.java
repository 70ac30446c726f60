package dev.kindling.exec;

import dev.kindling.columns.Values;
import dev.kindling.kernels.Tier;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.run.Frame;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Evaluates one task's blocks, each on the best tier that can take it. */
final class BlockRunner {
  private final Kernel kernel;
  private final @Nullable KernelTiers tiers;
  private final Counters counters;
  private @Nullable SparkTier spark;
  private List<Values> outputs = List.of();
  private long[] selected = new long[Block.WORDS];

  BlockRunner(Kernel kernel, Counters counters) {
    this.kernel = kernel;
    this.counters = counters;
    tiers = kernel.code() == null ? null : new KernelTiers(kernel.code(), kernel.input().size());
  }

  /**
   * Evaluates a block. If a row raises, this returns the error, and {@link #selected} holds the
   * rows before that one, so that the caller can hand them on first.
   */
  @Nullable RuntimeException run(ColumnarBatch batch, int from, int rows) {
    long start = System.nanoTime();
    RuntimeException error = runOnBestTier(batch, from, rows);
    counters.time().add(System.nanoTime() - start);
    return error;
  }

  private @Nullable RuntimeException runOnBestTier(ColumnarBatch batch, int from, int rows) {
    if (tiers != null) {
      Tier tier = tiers.nextTier();
      Frame frame = tier == Tier.SPARK ? null : tiers.run(tier, batch, from, rows);
      tiers.count(frame == null ? Tier.SPARK : tier, rows);
      if (frame != null) {
        counters.rowsIn(tier).add(rows);
        outputs = new ArrayList<>(frame.outputs().size());
        frame.outputs().forEach(lanes -> outputs.add(new Values(lanes, null)));
        selected = frame.selected();
        return null;
      }
      if (tier != Tier.SPARK) {
        counters.reevaluated().add(1L);
      }
    }
    counters.rowsIn(Tier.SPARK).add(rows);
    return runSpark(batch, from, rows);
  }

  List<Values> outputs() {
    return outputs;
  }

  long[] selected() {
    return selected;
  }

  private @Nullable RuntimeException runSpark(ColumnarBatch batch, int from, int rows) {
    // Made only now, so that a query that stays on kernels compiles nothing.
    if (spark == null) {
      spark = new SparkTier(kernel);
    }
    try {
      spark.run(batch, from, rows);
      return null;
    } catch (RuntimeException e) {
      return e;
    } finally {
      outputs = spark.outputs();
      selected = spark.selected();
    }
  }
}
