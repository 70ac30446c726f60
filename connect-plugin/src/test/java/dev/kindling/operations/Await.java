package dev.kindling.operations;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.function.Predicate;

/** Waits for another process or thread. The deadline only keeps a broken test from hanging. */
final class Await {
  private Await() {}

  static void until(String what, Callable<Boolean> condition) throws Exception {
    reading(what, condition, holds -> holds);
  }

  /** Gives the first reading that is ready. */
  static <T> T reading(String what, Callable<T> read, Predicate<T> isReady) throws Exception {
    Instant deadline = Instant.now().plusSeconds(300);
    T last = read.call();
    for (long pause = 1; !isReady.test(last); pause = Math.min(2 * pause, 200)) {
      assertThat(Instant.now()).as("still waiting for %s; read %s", what, last).isBefore(deadline);
      Thread.sleep(pause);
      last = read.call();
    }
    return last;
  }
}
