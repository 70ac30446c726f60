package dev.kindling.kernels;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.sun.management.ThreadMXBean;
import dev.kindling.kernels.data.Block;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The background thread that gets classes compiled. Until C2 has compiled a loop, each of its
 * vectors is a heap object, so a loop is warm exactly when it stops allocating.
 */
final class Warmer implements AutoCloseable {
  /** Below this many waiting rows, a class is warmed only while no query runs. */
  static final long URGENT_ROWS = 1_000_000;

  private static final int MAX_WAITING = 512;

  /** Enough classes in turn that C2 compiles one while the next gathers its profile. */
  private static final int AT_ONCE = Integer.getInteger("ao", 3);

  /** Short calls: the JIT counts calls, and a cold row costs a hundred times a warm one. */
  private static final int ROWS_PER_CALL = Integer.getInteger("rpc", 32);

  private static final long SLICE = MILLISECONDS.toNanos(4);

  /** C2 takes a method after 5,000 calls, or more when its queue is long. */
  private static final int CALLS_TO_QUEUE = 5_500;

  private static final long GIVE_UP_AFTER = SECONDS.toNanos(30);
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private final Activity activity;
  private final Collection<? extends WarmUp> everyOperator;
  private final Map<WarmUp, Progress> waiting = new LinkedHashMap<>();
  private @Nullable Thread thread;
  private volatile boolean closed;

  /** Starts its thread when first asked to warm something. */
  Warmer(Activity activity, Collection<? extends WarmUp> everyOperator) {
    this.activity = activity;
    this.everyOperator = everyOperator;
  }

  /** Queues a class, unless it is done or the queue is full. */
  synchronized void request(WarmUp work) {
    if (closed || work.state() != WarmUp.State.COLD || waiting.size() >= MAX_WAITING) {
      return;
    }
    waiting.computeIfAbsent(work, Progress::new);
    if (thread == null) {
      thread = Thread.ofPlatform().daemon().name("kindling-warmer").start(this::work);
    }
    LockSupport.unpark(thread);
  }

  synchronized void forget(WarmUp work) {
    waiting.remove(work);
  }

  synchronized int waiting() {
    return waiting.size();
  }

  @Override
  public synchronized void close() {
    closed = true;
    waiting.clear();
    if (thread != null) {
      LockSupport.unpark(thread);
    }
  }

  private void work() {
    boolean primed = false;
    while (!closed) {
      boolean idle = activity.isIdle();
      List<Progress> turn = next(idle);
      if (turn.isEmpty()) {
        LockSupport.parkNanos(waiting() == 0 ? Long.MAX_VALUE : MILLISECONDS.toNanos(50));
        continue;
      }
      if (!primed) {
        prime();
        primed = true;
      }
      long start = System.nanoTime();
      boolean allQueued = true;
      for (Progress progress : turn) {
        advance(progress);
        allQueued &= progress.isQueued();
      }
      // Calls past the threshold only keep the compile task from going stale.
      if (allQueued || !idle) {
        LockSupport.parkNanos((System.nanoTime() - start) * (allQueued ? 2 : 1));
      }
    }
  }

  /** The classes with the most rows waiting; among equals, those asked for first. */
  private synchronized List<Progress> next(boolean idle) {
    record Ranked(Progress progress, long demand) {}
    return waiting.values().stream()
        .map(progress -> new Ranked(progress, progress.work.demand()))
        .filter(ranked -> idle || ranked.demand >= URGENT_ROWS)
        .sorted(Comparator.comparingLong(Ranked::demand).reversed())
        .limit(AT_ONCE)
        .map(Ranked::progress)
        .toList();
  }

  /**
   * All operators pass through a few shared methods of the JDK. Were those compiled for the first
   * operator, each later one would deoptimise them, until HotSpot stopped trusting their profiles.
   */
  private void prime() {
    try {
      List<IntConsumer> loops = everyOperator.stream().flatMap(w -> w.loops().stream()).toList();
      for (int round = 0; round < 20; round++) {
        loops.forEach(loop -> loop.accept(ROWS_PER_CALL));
      }
    } catch (RuntimeException | LinkageError e) {
      Warnings.once("Kindling could not run its primitives; Spark evaluates what needs them", e);
    }
  }

  private void advance(Progress progress) {
    WarmUp.State outcome;
    try {
      outcome = progress.advance();
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      Warnings.once("Kindling could not warm a kernel, and goes on without it", e);
      outcome = WarmUp.State.REJECTED;
    }
    if (outcome != WarmUp.State.COLD) {
      progress.work.finish(outcome, NANOSECONDS.toMillis(System.nanoTime() - progress.started));
      forget(progress.work);
    }
  }

  private static final class Progress {
    final WarmUp work;
    long started;
    private @Nullable List<IntConsumer> cold;
    private long spent;
    private int calls;

    Progress(WarmUp work) {
      this.work = work;
    }

    boolean isQueued() {
      return calls >= CALLS_TO_QUEUE;
    }

    /** Runs the first loop that still allocates, for one slice of time. */
    WarmUp.State advance() {
      long start = System.nanoTime();
      if (cold == null) {
        started = start;
        cold = new ArrayList<>(work.loops());
      }
      while (!cold.isEmpty() && isCompiled(cold.getFirst())) {
        cold.removeFirst();
        calls = 0;
        spent = 0;
      }
      if (cold.isEmpty()) {
        return work.isWorthUsing() ? WarmUp.State.WARM : WarmUp.State.REJECTED;
      }
      for (IntConsumer loop = cold.getFirst(); System.nanoTime() - start < SLICE; calls++) {
        loop.accept(ROWS_PER_CALL);
      }
      spent += System.nanoTime() - start;
      if (spent > GIVE_UP_AFTER) {
        Warnings.once("The JIT did not compile a kernel; Kindling goes on without it", null);
        return WarmUp.State.REJECTED;
      }
      return WarmUp.State.COLD;
    }

    private static boolean isCompiled(IntConsumer loop) {
      return allocatesNothing(loop, ROWS_PER_CALL) && allocatesNothing(loop, Block.ROWS);
    }

    private static boolean allocatesNothing(IntConsumer loop, int rows) {
      long before = THREADS.getCurrentThreadAllocatedBytes();
      loop.accept(rows);
      return THREADS.getCurrentThreadAllocatedBytes() == before;
    }
  }
}
