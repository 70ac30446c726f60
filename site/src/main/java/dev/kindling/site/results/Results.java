package dev.kindling.site.results;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A folder of results files.
 *
 * @param runs oldest first
 * @param raw each run's file as it was read, by the run's id
 * @param problems the files that could not be read
 */
public record Results(List<Run> runs, Map<String, byte[]> raw, List<Problem> problems) {

  public record Problem(String file, String cause) {}

  private static final int MOST_MEGABYTES = 10;
  private static final Pattern UNSAFE = Pattern.compile("^\\.|[^A-Za-z0-9._-]");

  /** Reads every results file in the folder. One bad file costs only itself. */
  public static Results read(Path folder) throws IOException {
    var runs = new ArrayList<Run>();
    var raw = new HashMap<String, byte[]>();
    var problems = new ArrayList<Problem>();
    for (Path file : files(folder)) {
      String name = file.getFileName().toString();
      try {
        if (!Files.isRegularFile(file)) {
          throw new RunParser.BadFile("it is not a file");
        }
        if (Files.size(file) > MOST_MEGABYTES * 1_000_000L) {
          throw new RunParser.BadFile("it is larger than the limit of " + MOST_MEGABYTES + " MB");
        }
        byte[] bytes = Files.readAllBytes(file);
        Run run = RunParser.parse(id(name), bytes);
        runs.add(run);
        raw.put(run.id(), bytes);
      } catch (RunParser.BadFile e) {
        problems.add(new Problem(name, e.reason()));
      } catch (IOException e) {
        // The exception's own message is a path of this machine, and pages get published.
        problems.add(new Problem(name, "it cannot be read (" + e.getClass().getSimpleName() + ")"));
      }
    }
    runs.sort(Comparator.comparing(Run::started));
    return new Results(List.copyOf(runs), Map.copyOf(raw), List.copyOf(problems));
  }

  /** The folder's results files, by name. */
  public static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(
              file ->
                  file.toString().toLowerCase(Locale.ROOT).endsWith(".json")
                      && !file.endsWith("schema.json"))
          .sorted()
          .toList();
    }
  }

  /** Two names never share an id, because "~" is itself replaced. */
  private static String id(String fileName) {
    String safe =
        UNSAFE.matcher(fileName).replaceAll(m -> "~%x~".formatted(m.group().codePointAt(0)));
    return safe.replaceFirst("\\.json$", "");
  }
}
