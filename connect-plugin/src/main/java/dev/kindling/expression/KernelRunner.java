package dev.kindling.expression;

import dev.kindling.expression.derived.DerivedColumnReader;
import dev.kindling.expression.derived.WideColumn;
import dev.kindling.kernels.Engine;
import dev.kindling.kernels.Evaluator;
import dev.kindling.kernels.Tier;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.run.Frame;
import dev.kindling.kernels.shape.BoundShape;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.Vector;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Fills a kernel's columns from a batch and runs it, for one task. */
final class KernelRunner {

  private final Kernel kernel;
  private final Evaluator evaluator;
  private final @Nullable Evaluator prefilter;

  /** By the kernel's ordinal. */
  private final Map<Integer, DerivedColumnReader> derived = new LinkedHashMap<>();

  private final long[] wanted = new long[Block.WORDS];
  private final Backoff backoff = new Backoff();

  KernelRunner(Kernel kernel) {
    this.kernel = kernel;
    evaluator = Engine.shared().evaluator(kernel.bound(), kernel.pinned());
    BoundShape numbers = kernel.prefilter().numbers();
    prefilter = numbers == null ? null : Engine.shared().evaluator(numbers, kernel.pinned());
    List<Integer> sources = kernel.bound().sources();
    for (int ordinal = 0; ordinal < sources.size(); ordinal++) {
      if (sources.get(ordinal) >= kernel.width()) {
        derived.put(ordinal, kernel.derived().get(sources.get(ordinal) - kernel.width()).reader());
      }
    }
  }

  Tier nextTier() {
    return backoff.skips() ? Tier.SPARK : evaluator.nextTier();
  }

  /** Gives what holds the results, or null if Spark must take the batch. */
  @Nullable Frame run(Tier tier, Batch batch) {
    Frame frame = null;
    if (!batch.hasFailures() && readColumns(kernel.bound(), evaluator, batch)) {
      readDerived(batch);
      frame = evaluator.run(tier, batch.size());
    }
    if (kernel.pinned() == null) {
      backoff.record(frame == null);
    }
    return frame;
  }

  /** What the last run computed beside the kernel, for a derived column of decimals. */
  Vector wideValues(int source) {
    DerivedColumnReader reader = derived.get(kernel.bound().sources().indexOf(source));
    return ((WideColumn.Reader) Objects.requireNonNull(reader)).values();
  }

  /** Counts rows towards the shape's fused class. */
  void saw(int rows) {
    evaluator.saw(rows);
  }

  private boolean readColumns(BoundShape bound, Evaluator into, Batch batch) {
    List<Integer> sources = bound.sources();
    for (int i = 0; i < sources.size(); i++) {
      int source = sources.get(i);
      if (source < kernel.width()
          && !batch.column(source).read(0, batch.size(), into.inputs().get(i))) {
        return false;
      }
    }
    return true;
  }

  private void readDerived(Batch batch) {
    Bits.setFirst(wanted, batch.size());
    boolean narrowed = false;
    for (var entry : derived.entrySet()) {
      if (!narrowed && prefilter != null && entry.getValue().isRowByRow(batch)) {
        narrow(prefilter, batch);
        narrowed = true;
      }
      Column into = evaluator.inputs().get(entry.getKey());
      entry.getValue().read(batch, wanted, into);
      Boolean passes = kernel.prefilter().tests().get(kernel.bound().sources().get(entry.getKey()));
      if (passes != null) {
        for (int word = 0; word < Block.WORDS; word++) {
          wanted[word] &= into.valid()[word] & (passes ? into.bits()[word] : ~into.bits()[word]);
        }
      }
    }
  }

  /** Spark looks at a string only if the conditions before it hold, and so must a kernel. */
  private void narrow(Evaluator numbers, Batch batch) {
    Tier tier = numbers.nextTier();
    numbers.saw(batch.size());
    Frame frame =
        tier != Tier.SPARK
                && readColumns(Objects.requireNonNull(kernel.prefilter().numbers()), numbers, batch)
            ? numbers.run(tier, batch.size())
            : null;
    for (int word = 0; frame != null && word < Block.WORDS; word++) {
      wanted[word] &= frame.selected()[word];
    }
  }
}
