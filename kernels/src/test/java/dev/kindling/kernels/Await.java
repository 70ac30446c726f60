package dev.kindling.kernels;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits for a background thread. The deadline only keeps a broken test from hanging. */
final class Await {
  private Await() {}

  static void until(BooleanSupplier condition) {
    Instant deadline = Instant.now().plusSeconds(180);
    while (!condition.getAsBoolean()) {
      assertThat(Instant.now()).as("still waiting").isBefore(deadline);
      LockSupport.parkNanos(2_000_000);
    }
  }
}
