package dev.kindling.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;

/** Both ends of the tie between a JVM and one it has started, so that no child is left behind. */
final class ChildJvm {
  private static final Duration GRACE = Duration.ofSeconds(15);

  private ChildJvm() {}

  /** In the child. Its stdin is a pipe that closes however the parent ends, on SIGKILL too. */
  static void exitWithParent() {
    Thread.ofPlatform()
        .daemon()
        .name("parent-watch")
        .start(
            () -> {
              try {
                System.in.transferTo(OutputStream.nullOutputStream());
              } catch (IOException e) {
                System.err.println("kindling: lost the parent process: " + e.getMessage());
              }
              System.exit(1);
            });
  }

  /** In the parent: asks the child to end, kills it if it does not, and returns when it is gone. */
  static void stop(Process child) {
    child.destroy();
    try {
      child.waitFor(GRACE);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    child.destroyForcibly().onExit().join();
  }
}
