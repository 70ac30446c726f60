package dev.kindling.site;

import dev.kindling.site.pages.Documents;
import dev.kindling.site.pages.RunSummary;
import dev.kindling.site.pages.Site;
import dev.kindling.site.results.Results;
import io.javalin.util.JavalinBindException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The command {@code ./kindling site}. */
@Command(
    name = "kindling site",
    sortOptions = false,
    description = "Serves the benchmark site on loopback, or writes it as static files.")
public final class Main implements Callable<Integer> {
  private static final int DEFAULT_PORT = 8080;

  private static final Path HOME = Path.of(System.getProperty("kindling.home", "."));

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The port to serve on; 0 takes a free one (default: " + DEFAULT_PORT + ").")
  private @Nullable Integer port;

  @Option(names = "--out", paramLabel = "DIR", description = "Write the site there instead.")
  private @Nullable Path out;

  @Option(
      names = "--figures",
      paramLabel = "DIR",
      description = "Write only the SVG figures there, as for a README.")
  private @Nullable Path figures;

  @Option(
      names = "--summary",
      paramLabel = "DIR",
      description = "Print instead, as Markdown, how the runs in DIR differ from earlier results.")
  private @Nullable Path summary;

  @Option(
      names = "--docs",
      paramLabel = "DIR",
      arity = "0..1",
      fallbackValue = "${sys:kindling.home:-.}",
      description =
          "Write instead docs/performance.md, its figures and the README's table (default: in this repository).")
  private @Nullable Path docs;

  @Option(
      names = "--results",
      paramLabel = "DIR",
      description = "The results files (default: the repository's results folder).")
  private Path results = HOME.resolve("results");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  @SuppressWarnings("NullAway.Init") // picocli sets it.
  @Spec
  private CommandSpec spec;

  public static void main(String[] args) {
    System.setProperty("java.awt.headless", "true");
    // The summary is Markdown for a file, whatever the terminal's locale.
    System.exit(
        commandLine()
            .setOut(new PrintWriter(System.out, true, StandardCharsets.UTF_8))
            .execute(args));
  }

  static CommandLine commandLine() {
    return new CommandLine(new Main())
        .setExpandAtFiles(false)
        .setParameterExceptionHandler(
            (e, _) -> {
              e.getCommandLine().getErr().println("kindling site: " + e.getMessage());
              return CommandLine.ExitCode.USAGE;
            });
  }

  @Override
  public Integer call() throws InterruptedException {
    if (Stream.of(port, out, figures, summary, docs).filter(Objects::nonNull).count() > 1) {
      throw refusal("give only one of --port, --out, --figures, --summary and --docs");
    }
    try {
      Results read = read(results);
      if (summary != null) {
        spec.commandLine().getOut().println(RunSummary.of(read(summary), read));
      } else if (out != null) {
        Site.of(read, repository()).writeTo(destination(out));
        spec.commandLine().getOut().println("Wrote the site to " + out.resolve("index.html"));
      } else if (figures != null) {
        Site.of(drawable(read))
            .writeFiguresTo(destination(figures))
            .forEach(spec.commandLine().getOut()::println);
      } else if (docs != null) {
        Documents.write(drawable(read).runs(), docs).forEach(spec.commandLine().getOut()::println);
      } else {
        serve(port == null ? DEFAULT_PORT : port);
      }
      return CommandLine.ExitCode.OK;
    } catch (Documents.NoMarkers e) {
      throw refusal(String.valueOf(e.getMessage()));
    } catch (IOException e) {
      throw refusal("cannot use " + e.getMessage() + " (" + e.getClass().getSimpleName() + ")");
    }
  }

  private void serve(int chosenPort) throws InterruptedException {
    if (chosenPort < 0 || chosenPort > 65535) {
      throw refusal("--port must be from 0 to 65535, not " + chosenPort);
    }
    try (var server = new Server(results, chosenPort, repository())) {
      spec.commandLine().getOut().println("Serving the site at " + server.address());
      Thread.currentThread().join();
    } catch (JavalinBindException e) {
      throw refusal("port " + chosenPort + " is in use or not allowed; choose another with --port");
    }
  }

  private Results read(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      throw refusal(folder + " is not a folder");
    }
    Results read = Results.read(folder);
    for (Results.Problem problem : read.problems()) {
      spec.commandLine()
          .getErr()
          .println("kindling site: left out " + problem.file() + ": " + problem.cause());
    }
    return read;
  }

  private static String repository() throws InterruptedException {
    return Repository.find(System.getenv(), HOME).orElse("");
  }

  private Results drawable(Results read) {
    if (read.runs().isEmpty()) {
      throw refusal(results + " has no results to draw");
    }
    return read;
  }

  private Path destination(Path folder) {
    if (Files.exists(folder) && !Files.isDirectory(folder)) {
      throw refusal(folder + " is not a folder");
    }
    return folder;
  }

  private ParameterException refusal(String cause) {
    return new ParameterException(spec.commandLine(), cause);
  }
}
