package dev.kindling.kernels;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.run.Loops;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** The background thread that gets classes compiled, so that no query runs a cold one. */
final class Warmer implements AutoCloseable {
  /** Below this many waiting rows, a class is warmed only in spare time. */
  static final long URGENT_ROWS = 1_000_000;

  /** Not counting the primitives, which always have a place. */
  static final int MAX_WAITING = 512;

  /** C2 compiles one class while the next gathers its profile. */
  private static final int AT_ONCE = 2;

  /** Far below the 50 ms after which HotSpot drops a queued method that nobody calls. */
  private static final long PAUSE = MILLISECONDS.toNanos(4);

  private static final long LONG_PAUSE = MILLISECONDS.toNanos(50);

  /**
   * How long to wait for the JIT.
   *
   * @param rounds for one loop, before its class counts as stalled
   * @param rest before a stalled class may be asked for again
   */
  record Patience(int rounds, Duration rest) {
    /** The rounds take half a minute at least. */
    static final Patience USUAL = new Patience(7_500, Duration.ofMinutes(10));
  }

  /** A round runs the loop's body on this many rows, which is all the profile that C2 needs. */
  private static final int PROFILED_ROWS = 128;

  /**
   * The rest of a round only raises HotSpot's counters; see {@link Loops#run}. C2 takes a method
   * after 5,000 calls, and more while its queue is long. It takes the busiest method first. While
   * the queue is long no new method is even profiled, unless it has had 50,000 calls and 500,000
   * turns of a loop.
   */
  private static final int IDLE_CALLS = 1_000;

  private static final int IDLE_TURNS = 10;

  /** The most time in one loop's rounds. With no JIT at all, their full number takes minutes. */
  private static final long MAX_SPENT = Duration.ofSeconds(30).toNanos();

  private final BooleanSupplier hasTimeToSpare;
  private final Collection<? extends WarmUp> everyOperator;
  private final Patience patience;
  private final Map<WarmUp, Progress> waiting = new LinkedHashMap<>();
  private @Nullable Thread thread;
  private boolean primed;
  private volatile boolean closed;

  /** Starts its thread when first asked to warm something. */
  Warmer(
      BooleanSupplier hasTimeToSpare,
      Collection<? extends WarmUp> everyOperator,
      Patience patience) {
    this.hasTimeToSpare = hasTimeToSpare;
    this.everyOperator = new LinkedHashSet<>(everyOperator);
    this.patience = patience;
  }

  /** Queues a class, unless it is done, or the queue is full of classes that more rows wait for. */
  synchronized void request(WarmUp work) {
    if (work.state() == WarmUp.State.STALLED
        && System.nanoTime() - work.finishedAt() >= patience.rest().toNanos()) {
      work.finish(WarmUp.State.COLD, 0);
    }
    if (closed || work.state() != WarmUp.State.COLD || waiting.containsKey(work)) {
      return;
    }
    if (thread == null) {
      thread = Thread.ofPlatform().daemon().name("kindling-warmer").start(this::work);
    }
    waiting.put(work, new Progress(work));
    if (waiting.size() > MAX_WAITING) {
      dropLeastWanted();
    }
    LockSupport.unpark(thread);
  }

  /** The shape asks again after its next million rows. */
  private void dropLeastWanted() {
    List<WarmUp> fused = waiting.keySet().stream().filter(w -> !everyOperator.contains(w)).toList();
    if (fused.size() > MAX_WAITING) {
      waiting.remove(Collections.min(fused.reversed(), Comparator.comparingLong(WarmUp::demand)));
    }
  }

  /** Takes a class out of use until it is seen to be compiled again. */
  synchronized void warmAgain(WarmUp work) {
    if (work.state() == WarmUp.State.WARM) {
      work.finish(WarmUp.State.COLD, 0);
      work.addDemand(URGENT_ROWS);
      request(work);
    }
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
    while (!closed) {
      long pause = LONG_PAUSE;
      try {
        pause = takeTurn();
      } catch (Throwable e) { // An executor ends its JVM when any thread dies.
        Warnings.once("Kindling's warm-up thread failed, and goes on", e);
      }
      // While this flag is set, parking returns at once.
      Thread.interrupted();
      LockSupport.parkNanos(pause);
    }
  }

  /** Gives how long to pause. */
  private long takeTurn() {
    List<Progress> turn = next(hasTimeToSpare.getAsBoolean());
    if (turn.isEmpty()) {
      return waiting() == 0 ? Long.MAX_VALUE : LONG_PAUSE;
    }
    if (!primed) {
      primed = true;
      prime();
    }
    turn.forEach(this::advance);
    return PAUSE;
  }

  /** The classes with the most rows waiting; among equals, those asked for first. */
  private synchronized List<Progress> next(boolean spare) {
    record Ranked(Progress progress, long demand) {}
    return waiting.values().stream()
        .map(progress -> new Ranked(progress, progress.work.demand()))
        .filter(ranked -> spare || ranked.demand >= URGENT_ROWS)
        .sorted(Comparator.comparingLong(Ranked::demand).reversed())
        .limit(AT_ONCE)
        .map(Ranked::progress)
        .toList();
  }

  /**
   * Runs every operator once. Code that C2 compiled before the JDK had loaded all the vector
   * classes would be thrown away when the next one loads.
   */
  private void prime() {
    try {
      everyOperator.forEach(work -> work.loops().forEach(loop -> loop.accept(Long.SIZE)));
    } catch (RuntimeException | LinkageError e) {
      Warnings.once("Kindling could not run its primitives; Spark evaluates what needs them", e);
    }
  }

  private void advance(Progress progress) {
    WarmUp.State outcome;
    try {
      outcome = progress.advance(patience.rounds());
    } catch (VirtualMachineError e) {
      // Memory may be had again later.
      Warnings.once("Kindling could not warm a kernel, and goes on without it", e);
      outcome = WarmUp.State.STALLED;
    } catch (Throwable e) {
      Warnings.once("Kindling could not warm a kernel, and goes on without it", e);
      outcome = WarmUp.State.REJECTED;
    }
    if (outcome != WarmUp.State.COLD) {
      finish(progress, outcome);
    }
  }

  private synchronized void finish(Progress progress, WarmUp.State outcome) {
    // 0 means "not yet", and a class that is already compiled takes less than a millisecond.
    long millis = Math.max(1, NANOSECONDS.toMillis(System.nanoTime() - progress.started));
    progress.work.finish(outcome, millis);
    forget(progress.work);
  }

  private static final class Progress {
    final WarmUp work;
    long started;
    private @Nullable List<IntConsumer> cold;
    private int rounds;
    private long spent;

    Progress(WarmUp work) {
      this.work = work;
    }

    /** Gives one round to the first loop that still allocates. */
    WarmUp.State advance(int maxRounds) {
      if (cold == null) {
        started = System.nanoTime();
        cold = new ArrayList<>(work.loops());
      }
      if (work instanceof Rehearsal rehearsal) {
        return rehearsal.play() ? WarmUp.State.WARM : WarmUp.State.COLD;
      }
      long start = System.nanoTime();
      while (!cold.isEmpty() && isCompiled(cold.getFirst())) {
        cold.removeFirst();
        rounds = 0;
        spent = 0;
      }
      if (cold.isEmpty()) {
        return work.isWorthUsing() ? WarmUp.State.WARM : WarmUp.State.REJECTED;
      }
      if (++rounds > maxRounds || spent > MAX_SPENT) {
        Warnings.once(
            "The JIT did not compile a kernel; Kindling goes on without it, and tries again later."
                + " If the code cache is full, raise -XX:ReservedCodeCacheSize",
            null);
        return WarmUp.State.STALLED;
      }
      IntConsumer loop = cold.getFirst();
      for (int call = 0; call < IDLE_CALLS; call++) {
        loop.accept(-IDLE_TURNS);
      }
      spent += System.nanoTime() - start;
      return WarmUp.State.COLD;
    }

    private static boolean isCompiled(IntConsumer loop) {
      return allocatesNothing(loop, PROFILED_ROWS) && allocatesNothing(loop, Block.ROWS);
    }

    private static boolean allocatesNothing(IntConsumer loop, int rows) {
      long before = Jit.allocated();
      loop.accept(rows);
      return Jit.allocated() == before;
    }
  }
}
