package dev.kindling.bench.boot;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What {@code exec:java} runs. It is compiled for Maven's Java 17, and starts the runner on 25. */
public final class Boot {
  /** The JVM has no flag against this notice. */
  private static final String NOTICE = "WARNING: Using incubator modules: jdk.incubator.vector";

  private Boot() {}

  public static void main(String[] args)
      throws IOException, InterruptedException, URISyntaxException {
    Path root = Path.of(System.getProperty("kindling.root")).normalize();
    // A results file names a commit, so what is measured must be built from this tree.
    launcher(root, "build");
    List<String> command = new ArrayList<>();
    command.add(Path.of(launcher(root, "jdk"), "bin", "java").toString());
    command.add("@" + root.resolve("connect-plugin/target/jvm.options"));
    command.add("-Dkindling.root=" + root);
    for (String property : List.of("kindling.version", "maven.home")) {
      command.add("-D" + property + "=" + System.getProperty(property));
    }
    command.addAll(List.of("-cp", classPath(root), "dev.kindling.bench.Main"));
    command.addAll(List.of(args));

    Process runner =
        new ProcessBuilder(command).redirectOutput(ProcessBuilder.Redirect.INHERIT).start();
    Runtime.getRuntime().addShutdownHook(new Thread(runner.toHandle()::destroy));
    runner.errorReader().lines().filter(line -> !line.equals(NOTICE)).forEach(System.err::println);
    exitIfFailed(runner);
  }

  /** What the launcher prints. It says how to get a JDK 25 if it finds none. */
  private static String launcher(Path root, String command)
      throws IOException, InterruptedException {
    Process launcher =
        new ProcessBuilder("bash", root.resolve("kindling").toString(), command)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String printed = new String(launcher.getInputStream().readAllBytes(), UTF_8).strip();
    exitIfFailed(launcher);
    return printed;
  }

  /** The child has said why; an exception would bury that under Maven's advice. */
  private static void exitIfFailed(Process child) throws InterruptedException {
    int status = child.waitFor();
    if (status != 0) {
      System.exit(status);
    }
  }

  /** This tree's classes come before those last installed, which may be another checkout's. */
  private static String classPath(Path root) throws URISyntaxException {
    List<String> entries = new ArrayList<>();
    for (String module : List.of("kernels", "connect-plugin")) {
      entries.add(root.resolve(module).resolve("target/classes").toString());
    }
    for (URL url : ((URLClassLoader) Boot.class.getClassLoader()).getURLs()) {
      entries.add(Path.of(url.toURI()).toString());
    }
    return String.join(File.pathSeparator, entries);
  }
}
