package dev.kindling.kernels;

import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.emit.KernelClass;
import dev.kindling.kernels.run.Frame;
import dev.kindling.kernels.run.Program;
import dev.kindling.kernels.shape.Lowering;
import dev.kindling.kernels.shape.Shape;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/** A shape in the cache, with its code on each tier. It holds nothing of any query. */
public final class CachedShape {
  /** A shape is fused once it has seen this many rows; fewer would not repay the JIT's work. */
  static final long HOT_ROWS = Warmer.URGENT_ROWS;

  /** A row on the primitives loses about this many times less than one on Spark's path. */
  private static final int PRIMITIVES_DISCOUNT = 16;

  /** How much slower than the primitives a fused class may measure, for the timer's noise. */
  private static final double NOISE = 1.1;

  private final Engine engine;
  private final Shape shape;
  private final Supplier<String> hash;
  private final Supplier<Set<Primitives.Primitive>> needs;
  private final Supplier<Program> chained;
  private final Supplier<Program> fused;
  private final WarmUp fusedWarmUp = new Fused();
  private final LongAdder hits = new LongAdder();
  private final AtomicLong rows = new AtomicLong();
  private volatile boolean primitivesWarm;
  private volatile boolean broken;

  CachedShape(Engine engine, Shape shape) {
    this.engine = engine;
    this.shape = shape;
    hash = new Lazy<>(shape::hash);
    needs = new Lazy<>(() -> engine.primitives.neededBy(Lowering.withCalls(shape)));
    chained = new Lazy<>(() -> engine.primitives.chain(Lowering.withCalls(shape)));
    fused = new Lazy<>(this::fuse);
  }

  public Shape shape() {
    return shape;
  }

  public String hash() {
    return hash.get();
  }

  /** The tasks that have used it. */
  public long hits() {
    return hits.sum();
  }

  public long rows() {
    return rows.get();
  }

  /** How long the fused class took to warm; 0 until it has. */
  public long warmUpMillis() {
    return fusedWarmUp.millis();
  }

  /** The best tier that is warm. It never throws. */
  public Tier tier() {
    try {
      return broken ? Tier.SPARK : warmTier();
    } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
      failed(e);
      return Tier.SPARK;
    }
  }

  /** Leaves the shape to Spark for as long as it is cached. */
  void failed(Throwable cause) {
    broken = true;
    Warnings.once("A Kindling kernel failed; Spark evaluates its rows", cause);
  }

  private Tier warmTier() {
    if (fusedWarmUp.state() == WarmUp.State.WARM) {
      return Tier.FUSED;
    }
    if (!primitivesWarm && engine.usesPrimitives) {
      primitivesWarm = needs.get().stream().allMatch(p -> p.state() == WarmUp.State.WARM);
    }
    return primitivesWarm ? Tier.PRIMITIVES : Tier.SPARK;
  }

  /** The code of a kernel tier, emitted now if it has not been. */
  Program program(Tier tier) {
    return tier == Tier.FUSED ? fused.get() : chained.get();
  }

  WarmUp fusedWarmUp() {
    return fusedWarmUp;
  }

  /**
   * A tier was warm and now allocates: HotSpot has deoptimised its code, or flushed it as unused.
   */
  void cooled(Tier tier) {
    if (tier == Tier.FUSED) {
      engine.warmer.warmAgain(fusedWarmUp);
    } else {
      needs.get().forEach(engine.warmer::warmAgain);
      primitivesWarm = false;
    }
  }

  void hit() {
    hits.increment();
  }

  /** Counts rows, and asks for the warming that they justify. */
  void saw(int count, boolean mayWarm) {
    long total = rows.addAndGet(count);
    if (!mayWarm || broken) {
      return;
    }
    boolean crossed = (total - count) / HOT_ROWS != total / HOT_ROWS;
    if (fusedWarmUp.state() != WarmUp.State.WARM) {
      if (!primitivesWarm && engine.usesPrimitives) {
        // Double, so that they come first: they compile sooner, and serve other shapes too.
        needs.get().forEach(primitive -> want(primitive, 2L * count, crossed));
      }
      want(fusedWarmUp, primitivesWarm ? count / PRIMITIVES_DISCOUNT : count, crossed);
    }
    if (crossed && total - count < HOT_ROWS) {
      engine.becameHot(shape);
    }
  }

  private void want(WarmUp work, long waitingRows, boolean ask) {
    work.addDemand(waitingRows);
    if (ask) {
      engine.warmer.request(work);
    }
  }

  private Program fuse() {
    Lowering lowering = Lowering.inlined(shape);
    KernelClass emitted = engine.emitter.emit(Engine.className(hash()), lowering.results());
    engine.classesEmitted.increment();
    return new Program(
        lowering, emitted.calls(), Collections.nCopies(emitted.calls().size(), emitted.load()));
  }

  private final class Fused extends WarmUp {
    @Override
    List<IntConsumer> loops() {
      return onZeros(Tier.FUSED).loops();
    }

    @Override
    boolean isWorthUsing() {
      if (tier() != Tier.PRIMITIVES) {
        return true;
      }
      Frame candidate = onZeros(Tier.FUSED);
      Frame incumbent = onZeros(Tier.PRIMITIVES);
      long candidateBest = Long.MAX_VALUE;
      long incumbentBest = Long.MAX_VALUE;
      for (int round = 0; round < 200; round++) {
        candidateBest = Math.min(candidateBest, time(candidate));
        incumbentBest = Math.min(incumbentBest, time(incumbent));
      }
      return candidateBest <= incumbentBest * NOISE;
    }

    /** Kernels have no branches, so any data stands for all data. */
    private Frame onZeros(Tier tier) {
      List<Column> inputs = shape.inputs().stream().map(Column::new).toList();
      return new Frame(program(tier), inputs, Collections.nCopies(shape.slotCount(), 0L));
    }

    private static long time(Frame frame) {
      long start = System.nanoTime();
      frame.run(Block.ROWS);
      return System.nanoTime() - start;
    }
  }
}
