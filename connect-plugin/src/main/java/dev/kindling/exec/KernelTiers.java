package dev.kindling.exec;

import dev.kindling.columns.Blocks;
import dev.kindling.kernels.Engine;
import dev.kindling.kernels.Evaluator;
import dev.kindling.kernels.Tier;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.run.Frame;
import dev.kindling.kernels.shape.BoundShape;
import dev.kindling.strings.MeasureReader;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Fills a kernel's columns from a batch and runs it, for one task. */
final class KernelTiers {
  /** After flagged blocks in a row, at most this many go to Spark untried. */
  private static final int MAX_PAUSE = 64;

  private final Kernel.Code code;
  private final int width;
  private final Evaluator evaluator;
  private final @Nullable Evaluator sieve;

  /** By the kernel's ordinal. */
  private final Map<Integer, MeasureReader> measures = new LinkedHashMap<>();

  private final long[] wanted = new long[Block.WORDS];
  private int pause;
  private int pausedFor;

  KernelTiers(Kernel.Code code, int width) {
    this.code = code;
    this.width = width;
    evaluator = Engine.shared().evaluator(code.bound(), code.pinned());
    BoundShape numbers = code.sieve().numbers();
    sieve = numbers == null ? null : Engine.shared().evaluator(numbers, code.pinned());
    List<Integer> sources = code.bound().sources();
    for (int ordinal = 0; ordinal < sources.size(); ordinal++) {
      if (sources.get(ordinal) >= width) {
        measures.put(ordinal, new MeasureReader(code.measures().get(sources.get(ordinal) - width)));
      }
    }
  }

  Tier nextTier() {
    if (pausedFor > 0) {
      pausedFor--;
      return Tier.SPARK;
    }
    return evaluator.nextTier();
  }

  /** Gives what holds the results, or null if Spark must take the block. */
  @Nullable Frame run(Tier tier, ColumnarBatch batch, int from, int rows) {
    Frame frame = null;
    if (readColumns(code.bound(), evaluator, batch, from, rows)) {
      readMeasures(batch, from, rows);
      frame = evaluator.run(tier, rows);
    }
    if (code.pinned() == null) {
      pausedFor = frame == null ? pause : 0;
      pause = frame == null ? Math.min(2 * pause + 1, MAX_PAUSE) : 0;
    }
    return frame;
  }

  void count(Tier tier, int rows) {
    evaluator.count(tier, rows);
  }

  private boolean readColumns(
      BoundShape bound, Evaluator into, ColumnarBatch batch, int from, int rows) {
    List<Integer> sources = bound.sources();
    for (int i = 0; i < sources.size(); i++) {
      int source = sources.get(i);
      if (source < width && !Blocks.read(batch.column(source), from, rows, into.inputs().get(i))) {
        return false;
      }
    }
    return true;
  }

  private void readMeasures(ColumnarBatch batch, int from, int rows) {
    Bits.setFirst(wanted, rows);
    boolean sifted = false;
    for (var entry : measures.entrySet()) {
      if (!sifted && entry.getValue().isRowByRow(batch)) {
        sift(batch, from, rows);
        sifted = true;
      }
      Column into = evaluator.inputs().get(entry.getKey());
      entry.getValue().read(batch, from, rows, wanted, into);
      Boolean passes = code.sieve().tests().get(code.bound().sources().get(entry.getKey()));
      if (passes != null) {
        for (int word = 0; word < Block.WORDS; word++) {
          wanted[word] &= into.valid()[word] & (passes ? into.bits()[word] : ~into.bits()[word]);
        }
      }
    }
  }

  /** Spark looks at a string only if the conditions before it hold, and so must a kernel. */
  private void sift(ColumnarBatch batch, int from, int rows) {
    BoundShape numbers = code.sieve().numbers();
    if (sieve == null || numbers == null) {
      return;
    }
    Tier tier = sieve.nextTier();
    sieve.saw(rows);
    Frame frame =
        tier != Tier.SPARK && readColumns(numbers, sieve, batch, from, rows)
            ? sieve.run(tier, rows)
            : null;
    for (int word = 0; frame != null && word < Block.WORDS; word++) {
      wanted[word] &= frame.selected()[word];
    }
  }
}
