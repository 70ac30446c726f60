package dev.kindling.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.kindling.expression.translate.Emission;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code kindling emit}: what the emitter makes of a select list. */
@Command(name = "emit", description = "Shows the shape and the kernel of some SQL expressions.")
final class Emit implements Callable<Integer> {
  @Spec @Nullable CommandSpec spec;

  @Option(names = "--schema", paramLabel = "DDL", description = "The columns (${DEFAULT-VALUE}).")
  String schema = "d date, d2 date, i int, l bigint, ym interval year to month";

  @Option(names = "--out", paramLabel = "DIR", description = "Writes the class files there.")
  @Nullable Path out;

  @Option(names = "--json", description = "Prints one JSON object.")
  boolean json;

  @Parameters(arity = "1..*", paramLabel = "EXPR", description = "One output, such as 'year(d)'.")
  List<String> expressions = new ArrayList<>();

  /** The components are the keys of {@code --json}. */
  record Summary(
      String shape,
      String hash,
      List<String> slots,
      List<Emission.Method> methods,
      List<Decline> declined) {}

  record Decline(String expression, String reason) {}

  @Override
  public Integer call() throws IOException {
    for (String text : expressions) {
      // To SQL it would be a comment.
      if (text.startsWith("--")) {
        throw new IllegalArgumentException("Unknown option: '" + text + "'");
      }
    }
    Projection projection = Projection.of(schema, expressions);
    Emission emission = Emission.of(projection.outputs(), projection.columns());
    List<Path> files = out == null ? List.of() : write(emission.classFiles(), out);
    Summary summary = summarize(emission);
    if (json) {
      stdout()
          .println(new ObjectMapper().writerWithDefaultPrettyPrinter().writeValueAsString(summary));
    } else {
      print(summary, files);
    }
    return ExitCode.OK;
  }

  private Summary summarize(Emission emission) {
    return new Summary(
        emission.shape(),
        emission.hash(),
        emission.slots(),
        emission.methods(),
        emission.declined().stream()
            .map(decline -> new Decline(expressions.get(decline.output()), decline.reason()))
            .toList());
  }

  private static List<Path> write(Map<String, byte[]> classes, Path folder) throws IOException {
    if (Files.exists(folder) && !Files.isDirectory(folder)) {
      throw new IOException("--out takes a folder, and " + folder + " is a file");
    }
    List<Path> files = new ArrayList<>();
    try {
      Files.createDirectories(folder);
      for (Map.Entry<String, byte[]> type : classes.entrySet()) {
        String simpleName = type.getKey().substring(type.getKey().lastIndexOf('.') + 1);
        files.add(Files.write(folder.resolve(simpleName + ".class"), type.getValue()));
      }
    } catch (IOException e) {
      throw new IOException("cannot write to " + folder + ": " + Errors.describe(e), e);
    }
    return files;
  }

  private void print(Summary summary, List<Path> files) {
    section("shape", summary.shape().lines().toList());
    section("hash", summary.hash().lines().toList());
    section(
        "slots",
        IntStream.range(0, summary.slots().size())
            .mapToObj(k -> "s" + k + " = " + summary.slots().get(k))
            .toList());
    section(
        "methods",
        summary.methods().stream().map(m -> m.name() + ": " + m.bytes() + " bytes").toList());
    section(
        "declined",
        summary.declined().stream().map(d -> d.expression() + ": " + d.reason()).toList());
    if (!files.isEmpty()) {
      section("wrote", files.stream().map(Path::toString).toList());
    }
  }

  private void section(String title, List<String> lines) {
    String body = lines.isEmpty() ? "none" : String.join("\n" + " ".repeat(10), lines);
    stdout().printf("%-10s%s%n", title, body);
  }

  private PrintWriter stdout() {
    return Objects.requireNonNull(spec).commandLine().getOut();
  }
}
