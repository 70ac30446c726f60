package dev.kindling.kernels;

import static dev.kindling.kernels.shape.Term.apply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.emit.Emitter;
import dev.kindling.kernels.function.Dates;
import dev.kindling.kernels.run.Frame;
import dev.kindling.kernels.run.Program;
import dev.kindling.kernels.shape.BoundShape;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EngineTest {
  private final Engine engine = new Engine(Emitter.preferred(), 4);

  @AfterEach
  void stop() {
    engine.close();
  }

  @Test
  void manyThreadsThatMissEmitOnce() throws InterruptedException, ExecutionException {
    CyclicBarrier together = new CyclicBarrier(16);
    Callable<Program> miss =
        () -> {
          together.await();
          return engine.lookUp(Samples.ladder(8).shape()).program(Tier.FUSED);
        };
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      List<Future<Program>> programs = threads.invokeAll(Collections.nCopies(16, miss));
      for (Future<Program> program : programs) {
        assertThat(program.get()).isSameAs(programs.getFirst().get());
      }
    }
    assertThat(engine.stats()).containsEntry("classes_emitted", 1L);
  }

  @Test
  void anEvictedShapesClassIsUnloaded() {
    var classes = ManagementFactory.getClassLoadingMXBean();
    System.gc();
    long before = classes.getUnloadedClassCount();
    Kernel running = new Kernel(engine, Tier.FUSED, Samples.ladder(1));
    for (int entries = 2; entries <= 44; entries++) {
      engine.lookUp(Samples.ladder(entries).shape()).program(Tier.FUSED);
    }
    assertThat(engine.shapes()).hasSize(4);
    Await.until(
        () -> {
          System.gc();
          return classes.getUnloadedClassCount() - before >= 39;
        });
    assertThat(running.run(1)).isTrue();
  }

  @Test
  void aShapeThatIsEvictedWhileItRunsGivesTheSameAnswers() {
    BoundShape bound = Samples.ladder(2);
    Evaluator evaluator = engine.evaluator(bound, Tier.FUSED);
    LocalDate date = LocalDate.of(2023, 12, 31);
    Arrays.fill(evaluator.inputs().getFirst().ints(), (int) date.toEpochDay());
    assertThat(evaluator.run(Tier.FUSED, 1)).isNotNull();
    for (int other = 3; other < 100; other++) {
      engine.lookUp(Samples.ladder(other % 8 + 3).shape());
    }
    assertThat(engine.shapes()).extracting(CachedShape::shape).doesNotContain(bound.shape());
    System.gc();
    for (Tier tier : List.of(Tier.FUSED, Tier.PRIMITIVES)) {
      assertThat(Arrays.copyOf(evaluator.run(tier, Block.ROWS).outputs().get(1).ints(), Block.ROWS))
          .containsOnly((int) date.plusMonths(2).toEpochDay());
    }
  }

  @Test
  void hugeShapesTakeMorePlacesInTheCache() {
    try (Engine hundred = new Engine(Emitter.preferred(), 100)) {
      for (int entries = 1000; entries < 1020; entries++) {
        hundred.lookUp(Samples.ladder(entries).shape());
      }
      assertThat(hundred.shapes()).hasSizeBetween(1, 10);
      assertThat(hundred.stats().get("shapes_evicted")).isEqualTo(20 - hundred.shapes().size());
    }
  }

  @Test
  void aRunningEvaluatorIsHandedFromTierToTierAndNeverRunsColdCode() {
    Evaluator evaluator = engine.evaluator(Samples.ladder(3), null);
    LocalDate date = LocalDate.of(2023, 11, 30);
    Arrays.fill(evaluator.inputs().getFirst().ints(), (int) date.toEpochDay());
    assertThat(evaluator.nextTier()).isEqualTo(Tier.SPARK);
    engine.start(null);
    for (Tier tier : List.of(Tier.PRIMITIVES, Tier.FUSED)) {
      Await.until(() -> engine.warmer.waiting() == 0);
      assertThat(evaluator.nextTier()).isEqualTo(tier);
      assertThat(engine.stats()).containsEntry("classes_emitted", tier == Tier.FUSED ? 1L : 0L);
      Frame frame = evaluator.run(tier, Block.ROWS);
      assertThat(frame.outputs().get(2).ints()[1000]).isEqualTo(date.plusMonths(3).toEpochDay());
      assertThat(bytesAllocatedBy(evaluator, tier)).isZero();
      evaluator.count(tier, (int) CachedShape.HOT_ROWS);
    }
    assertThat(engine.stats()).containsEntry("rows_fused", CachedShape.HOT_ROWS);

    // Every primitive compiled, and none has gone back to boxing since.
    for (Primitives.Primitive primitive : engine.primitives.all()) {
      var loop = primitive.loops().getFirst();
      assertThat(leastAllocatedBy(() -> loop.accept(Block.ROWS))).as("%s", primitive).isZero();
    }
  }

  @Test
  void aClassThatAllocatesAgainIsTakenOutOfUseAndWarmedAgain() {
    BoundShape bound = Kernel.shape(apply(Dates.WEEKDAY, Samples.DATE));
    engine.lookUp(bound.shape()).fusedWarmUp().finish(WarmUp.State.WARM, 1);
    Evaluator evaluator = engine.evaluator(bound, null);
    synchronized (engine.warmer) {
      for (int block = 0; block < 2; block++) {
        assertThat(evaluator.nextTier()).isEqualTo(Tier.FUSED);
        evaluator.run(Tier.FUSED, Block.ROWS);
      }
      assertThat(evaluator.nextTier()).isEqualTo(Tier.SPARK);
    }
    Await.until(() -> evaluator.nextTier() == Tier.FUSED);
    assertThat(bytesAllocatedBy(evaluator, Tier.FUSED)).isZero();
  }

  @Test
  void aRestartWarmsTheShapesThatWereHot(@TempDir Path folder) {
    BoundShape hot = Kernel.shape(apply(Dates.YEAR, Samples.DATE));
    engine.start(folder);
    engine.evaluator(Samples.ladder(1), null).count(Tier.SPARK, (int) CachedShape.HOT_ROWS - 1);
    engine.evaluator(hot, null).count(Tier.SPARK, (int) CachedShape.HOT_ROWS);
    Await.until(() -> !new ShapeStore(folder).load().isEmpty());
    engine.close();
    try (Engine restarted = new Engine(Emitter.preferred(), 4)) {
      restarted.start(folder);
      assertThat(restarted.shapes()).extracting(CachedShape::shape).containsExactly(hot.shape());
      Await.until(() -> restarted.lookUp(hot.shape()).tier() == Tier.FUSED);
    }
  }

  @Test
  void aKernelThatFailsLeavesItsRowsToSparkUnlessItIsPinned() {
    Engine broken = new Engine(Emitter.ofWidth(100), 4);
    try (LoggedWarnings warnings = new LoggedWarnings()) {
      List<Frame> frames = new ArrayList<>();
      for (int query = 0; query < 2; query++) {
        frames.add(broken.evaluator(Samples.ladder(1), null).run(Tier.FUSED, 1));
      }
      assertThat(frames).containsOnlyNulls();
      assertThat(warnings.messages).hasSize(1);
      broken.lookUp(Samples.ladder(1).shape()).fusedWarmUp().finish(WarmUp.State.WARM, 1);
      assertThat(broken.evaluator(Samples.ladder(1), null).nextTier()).isEqualTo(Tier.SPARK);
    }
    assertThatIllegalStateException()
        .isThrownBy(() -> broken.evaluator(Samples.ladder(1), Tier.FUSED).run(Tier.FUSED, 1));
  }

  private static long bytesAllocatedBy(Evaluator evaluator, Tier tier) {
    return leastAllocatedBy(
        () -> {
          for (int rows = 1; rows <= Block.ROWS; rows += 31) {
            evaluator.run(tier, rows);
          }
        });
  }

  /**
   * Cold code allocates on every run. Any code may allocate on some: HotSpot links classes, and
   * makes the strings of a method that it queues for C2, on the calling thread.
   */
  private static long leastAllocatedBy(Runnable code) {
    long least = Long.MAX_VALUE;
    for (int run = 0; run < 8 && least > 0; run++) {
      long before = Jit.allocated();
      code.run();
      least = Math.min(least, Jit.allocated() - before);
    }
    return least;
  }
}
