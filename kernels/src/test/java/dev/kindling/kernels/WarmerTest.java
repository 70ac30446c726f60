package dev.kindling.kernels;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WarmerTest {
  private final AtomicBoolean spare = new AtomicBoolean(true);
  private final Warmer warmer = new Warmer(spare::get, List.of(), Warmer.Patience.USUAL);
  private final List<String> started = new CopyOnWriteArrayList<>();

  /** Its one loop allocates nothing, so it is warm as soon as it has a turn. */
  private class Work extends WarmUp {
    private final String name;

    Work(String name, long rows) {
      this.name = name;
      addDemand(rows);
    }

    @Override
    List<IntConsumer> loops() {
      started.add(name);
      return List.of(_ -> {});
    }
  }

  @AfterEach
  void stop() {
    warmer.close();
  }

  @Test
  void theMostRowsComeFirstAndThenTheOrderAsked() {
    synchronized (warmer) {
      List.of(new Work("c", 0), new Work("b", 5), new Work("d", 0), new Work("a", 9))
          .forEach(warmer::request);
    }
    Await.until(() -> warmer.waiting() == 0);
    assertThat(started).containsExactly("a", "b", "c", "d");
  }

  @Test
  void aClassThatIsAlreadyCompiledStillHasAWarmUpTime() {
    Work work = new Work("compiled", 0);
    warmer.request(work);
    Await.until(() -> warmer.waiting() == 0);
    warmer.warmAgain(work);
    Await.until(() -> warmer.waiting() == 0);
    assertThat(work.state()).isEqualTo(WarmUp.State.WARM);
    assertThat(work.millis()).isPositive();
  }

  @Test
  void whileQueriesRunOnlyWhatTheyWaitForIsWarmed() {
    spare.set(false);
    warmer.request(new Work("small", Warmer.URGENT_ROWS - 1));
    warmer.request(new Work("urgent", Warmer.URGENT_ROWS));
    Await.until(() -> warmer.waiting() < 2);
    assertThat(started).containsExactly("urgent");
    spare.set(true);
    Await.until(() -> warmer.waiting() == 0);
    assertThat(started).containsExactly("urgent", "small");
  }

  @Test
  void aFullQueueDropsTheLeastWantedClassAndNeverAPrimitive() {
    Work primitive = new Work("primitive", 0);
    Work hot = new Work("hot", 2);
    List<Work> many = IntStream.range(0, 2000).mapToObj(_ -> new Work("many", 1)).toList();
    try (Warmer full = new Warmer(spare::get, List.of(primitive), Warmer.Patience.USUAL)) {
      synchronized (full) {
        many.forEach(full::request);
        full.request(hot);
        full.request(primitive);
        assertThat(full.waiting()).isEqualTo(Warmer.MAX_WAITING + 1);
        many.forEach(full::forget);
      }
      Await.until(() -> full.waiting() == 0);
    }
    assertThat(List.of(hot, primitive)).extracting(WarmUp::state).containsOnly(WarmUp.State.WARM);
  }

  @Test
  void aClassThatTheJitNeverCompilesGivesOneWarningAndIsTriedAgainAfterARest() {
    AtomicBoolean compiled = new AtomicBoolean();
    AtomicReference<Object> garbage = new AtomicReference<>();
    Work work =
        new Work("late", 0) {
          @Override
          List<IntConsumer> loops() {
            return List.of(
                _ -> {
                  if (!compiled.get()) {
                    garbage.set(new Object());
                  }
                });
          }
        };
    try (LoggedWarnings warnings = new LoggedWarnings();
        Warmer hasty = new Warmer(spare::get, List.of(), new Warmer.Patience(1, Duration.ZERO))) {
      for (int attempt = 0; attempt < 2; attempt++) {
        hasty.request(work);
        Await.until(() -> hasty.waiting() == 0);
        assertThat(work.state()).isEqualTo(WarmUp.State.STALLED);
      }
      assertThat(warnings.messages).singleElement().asString().contains("ReservedCodeCacheSize");
      compiled.set(true);
      warmer.request(work);
      assertThat(work.state()).as("before the rest is over").isEqualTo(WarmUp.State.STALLED);
      hasty.request(work);
      Await.until(() -> work.state() == WarmUp.State.WARM);
    }
  }

  @Test
  void theThreadOutlivesAnyErrorWithOneWarning() {
    AtomicInteger turns = new AtomicInteger();
    BooleanSupplier failsAtFirst =
        () -> {
          if (turns.incrementAndGet() <= 3) {
            throw new OutOfMemoryError();
          }
          return true;
        };
    Work work = new Work("work", 0);
    try (LoggedWarnings warnings = new LoggedWarnings();
        Warmer failing = new Warmer(failsAtFirst, List.of(), Warmer.Patience.USUAL)) {
      failing.request(work);
      Await.until(() -> work.state() == WarmUp.State.WARM);
      assertThat(warnings.messages).singleElement().asString().contains("thread failed");
    }
  }

  @Test
  void aBusyServerSparesOneSecondInEight() {
    Activity activity = new Activity();
    activity.begin();
    long start = System.nanoTime();
    assertThat(
            IntStream.range(0, 80).filter(s -> activity.hasTimeToSpare(start + SECONDS.toNanos(s))))
        .hasSize(10);
    activity.end();
    assertThat(activity.hasTimeToSpare(start)).isFalse();
    assertThat(activity.hasTimeToSpare(System.nanoTime() + MILLISECONDS.toNanos(101))).isTrue();
  }

  @Test
  void madeUpQueriesWaitForRequestsAndTasksAndGetNoShareOfABusyServer() {
    Activity activity = new Activity();
    long before = System.nanoTime();
    activity.request();
    assertThat(activity.isIdle(before + MILLISECONDS.toNanos(299))).isFalse();
    assertThat(activity.isIdle(System.nanoTime() + MILLISECONDS.toNanos(301))).isTrue();
    activity.begin();
    assertThat(IntStream.range(0, 80)).noneMatch(s -> activity.isIdle(before + SECONDS.toNanos(s)));
  }

  @Test
  void aClassThatFailsOrIsNoFasterIsRejectedAndTheOthersGoOn() {
    Work failing =
        new Work("failing", 2) {
          @Override
          List<IntConsumer> loops() {
            throw new AssertionError();
          }
        };
    Work slow =
        new Work("slow", 1) {
          @Override
          boolean isWorthUsing() {
            return false;
          }
        };
    List<Work> all = List.of(failing, slow, new Work("good", 0));
    try (LoggedWarnings warnings = new LoggedWarnings()) {
      all.forEach(warmer::request);
      Await.until(() -> warmer.waiting() == 0);
      assertThat(warnings.messages).singleElement().asString().contains("could not warm");
    }
    assertThat(all)
        .extracting(WarmUp::state)
        .containsExactly(WarmUp.State.REJECTED, WarmUp.State.REJECTED, WarmUp.State.WARM);
  }
}
