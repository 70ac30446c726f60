package dev.kindling.operations;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.concurrent.Callable;

/** Waits for another process or thread. The deadline only keeps a broken test from hanging. */
final class Await {
  private Await() {}

  static void until(String what, Callable<Boolean> condition) throws Exception {
    Instant deadline = Instant.now().plusSeconds(300);
    for (long pause = 1; !condition.call(); pause = Math.min(2 * pause, 200)) {
      assertThat(Instant.now()).as("still waiting for " + what).isBefore(deadline);
      Thread.sleep(pause);
    }
  }
}
