package dev.kindling.cli;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code kindling demo}: starts a server, and {@link DemoClient} in a JVM of its own. */
@Command(name = "demo", description = "Times queries from a real client, with Kindling off and on.")
final class Demo implements Callable<Integer> {
  /** A shape is fused only once it has seen about this many rows. */
  private static final long FEWEST_ROWS = 1_000_000;

  @Option(names = "--rows", paramLabel = "N", description = "Each table's size (${DEFAULT-VALUE}).")
  long rows = 10_000_000;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (rows < FEWEST_ROWS) {
      throw new IllegalArgumentException("--rows must be at least " + FEWEST_ROWS);
    }
    System.out.println("Starting a Spark Connect server with the plugin, on local[2]");
    try (ServerProcess server = ServerProcess.kindling().conf(Workloads.SETTINGS).start()) {
      Process client =
          Installation.current()
              .clientJvm(
                  // The client only waits for answers; its JIT should leave the cores to the
                  // server.
                  List.of(
                      "-XX:TieredStopAtLevel=1",
                      "-XX:+UseSerialGC",
                      "-D" + Main.LOG_PROPERTY + "=" + Main.LOG_SETTINGS),
                  DemoClient.class,
                  List.of(server.url(), Long.toString(rows)))
              .redirectOutput(Redirect.INHERIT)
              .redirectError(Redirect.INHERIT)
              .start();
      Runtime.getRuntime().addShutdownHook(new Thread(() -> ChildJvm.stop(client)));
      return client.waitFor();
    }
  }
}
