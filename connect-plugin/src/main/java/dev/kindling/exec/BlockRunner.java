package dev.kindling.exec;

import dev.kindling.columns.Blocks;
import dev.kindling.kernels.Engine;
import dev.kindling.kernels.Evaluator;
import dev.kindling.kernels.Tier;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.run.Frame;
import java.util.List;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Evaluates one task's blocks, each on the best tier that can take it. */
final class BlockRunner {
  private final Kernel kernel;
  private final Evaluator evaluator;
  private final Counters counters;
  private @Nullable SparkTier spark;
  private List<Column> outputs = List.of();
  private long[] selected = new long[Block.WORDS];

  BlockRunner(Kernel kernel, Counters counters) {
    this.kernel = kernel;
    this.counters = counters;
    evaluator = Engine.shared().evaluator(kernel.bound(), kernel.pinned());
  }

  /**
   * Evaluates a block. If a row raises, this returns the error, and {@link #selected} holds the
   * rows before that one, so that the caller can hand them on first.
   */
  @Nullable RuntimeException run(ColumnarBatch batch, int from, int rows) {
    Tier tier = evaluator.nextTier();
    if (tier != Tier.SPARK && runKernel(tier, batch, from, rows)) {
      count(tier, rows);
      return null;
    }
    count(Tier.SPARK, rows);
    // Made only now, so that a query that stays on kernels compiles nothing.
    if (spark == null) {
      spark = new SparkTier(kernel);
    }
    outputs = spark.outputs();
    selected = spark.selected();
    try {
      spark.run(batch, from, rows);
      return null;
    } catch (RuntimeException e) {
      return e;
    }
  }

  List<Column> outputs() {
    return outputs;
  }

  long[] selected() {
    return selected;
  }

  private boolean runKernel(Tier tier, ColumnarBatch batch, int from, int rows) {
    List<Integer> sources = kernel.bound().sources();
    for (int i = 0; i < sources.size(); i++) {
      Blocks.read(batch.column(sources.get(i)), from, rows, evaluator.inputs().get(i));
    }
    Frame frame = evaluator.run(tier, rows);
    if (frame == null) {
      return false;
    }
    outputs = frame.outputs();
    selected = frame.selected();
    return true;
  }

  private void count(Tier tier, int rows) {
    evaluator.count(tier, rows);
    counters.rowsIn(tier).add(rows);
  }
}
