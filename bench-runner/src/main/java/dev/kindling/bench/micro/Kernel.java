package dev.kindling.bench.micro;

import static java.util.Objects.requireNonNull;

import com.sun.management.ThreadMXBean;
import dev.kindling.kernels.Engine;
import dev.kindling.kernels.Evaluator;
import dev.kindling.kernels.Tier;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.run.Frame;
import dev.kindling.kernels.shape.BoundShape;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.function.ToIntFunction;

/**
 * A shape on one tier. It copies each block in, and the rows that pass out, as part of its time.
 */
final class Kernel implements ToIntFunction<int[]> {
  private static final Duration JIT_LIMIT = Duration.ofMinutes(1);

  private final Evaluator evaluator;
  private final Tier tier;
  private final int[][] sources;

  Kernel(BoundShape shape, Tier tier, Task.Input input) {
    this.evaluator = Engine.shared().evaluator(shape, tier);
    this.tier = tier;
    this.sources =
        shape.sources().stream().map(it -> it == 0 ? input.a : input.b).toArray(int[][]::new);
    evaluator.inputs().forEach(column -> Arrays.fill(column.valid(), -1L));
  }

  @Override
  public int applyAsInt(int[] out) {
    int count = 0;
    for (int start = 0; start < sources[0].length; start += Block.ROWS) {
      int rows = Math.min(Block.ROWS, sources[0].length - start);
      for (int column = 0; column < sources.length; column++) {
        System.arraycopy(sources[column], start, evaluator.inputs().get(column).ints(), 0, rows);
      }
      Frame frame = requireNonNull(evaluator.run(tier, rows), "the kernel left a block to Spark");
      count = append(frame, rows, out, count);
    }
    return count;
  }

  /** Runs it until the JIT has compiled it, which is when its vectors stop being heap objects. */
  void awaitCompiled() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    Instant limit = Instant.now().plus(JIT_LIMIT);
    while (Instant.now().isBefore(limit)) {
      evaluator.run(tier, Long.SIZE);
      long before = threads.getCurrentThreadAllocatedBytes();
      evaluator.run(tier, Long.SIZE);
      if (threads.getCurrentThreadAllocatedBytes() == before) {
        return;
      }
    }
    throw new IllegalStateException("the JIT did not compile the " + tier + " tier");
  }

  private static int append(Frame frame, int rows, int[] out, int start) {
    int[] values = frame.outputs().getFirst().ints();
    long[] selected = frame.selected();
    if (Bits.count(selected) == rows) {
      System.arraycopy(values, 0, out, start, rows);
      return start + rows;
    }
    int count = start;
    for (int word = 0; word < selected.length; word++) {
      long left = selected[word];
      for (int end = count + Long.bitCount(left); count < end; count++, left &= left - 1) {
        out[count] = values[Bits.lowest(word, left)];
      }
    }
    return count;
  }
}
