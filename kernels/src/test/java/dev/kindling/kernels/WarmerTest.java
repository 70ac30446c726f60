package dev.kindling.kernels;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WarmerTest {
  private final AtomicBoolean spare = new AtomicBoolean(true);
  private final Warmer warmer = new Warmer(spare::get, List.of());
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
  void aBusyServerSparesOneSecondInEight() {
    Activity activity = new Activity();
    activity.begin();
    long start = System.nanoTime();
    assertThat(
            IntStream.range(0, 80).filter(s -> activity.hasTimeToSpare(start + SECONDS.toNanos(s))))
        .hasSize(10);
    activity.end();
    assertThat(activity.hasTimeToSpare(start)).isFalse();
    assertThat(activity.hasTimeToSpare(System.nanoTime() + MILLISECONDS.toNanos(501))).isTrue();
  }

  @Test
  void aClassThatFailsOrIsNoFasterIsRejectedAndTheOthersGoOn() {
    Work failing =
        new Work("failing", 2) {
          @Override
          List<IntConsumer> loops() {
            throw new NoSuchMethodError();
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
