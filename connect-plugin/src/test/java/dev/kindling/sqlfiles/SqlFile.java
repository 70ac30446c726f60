package dev.kindling.sqlfiles;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** One of Spark's SQL test files, read as Spark's own harness reads it. */
record SqlFile(String name, List<String> settings, List<String> statements) {
  static final Path ROOT = Path.of("target/spark-tests/sql-tests/inputs");

  private static final Pattern STATEMENT =
      Pattern.compile("(?s)\\s*(?:\u0001(.*?)\u0002|(.*?)(?:(?<!\\\\);[ \t]*(?:--[^\n]*)?\n|\\z))");

  static SqlFile read(String name) {
    List<String> settings = new ArrayList<>();
    if (name.startsWith("nonansi/")) {
      settings.add("spark.sql.ansi.enabled=false");
    } else if (name.startsWith("timestampNTZ/")) {
      settings.add("spark.sql.timestampType=TIMESTAMP_NTZ");
    } else if (name.startsWith("postgreSQL/")) {
      settings.add("spark.sql.legacy.interval.enabled=true");
    }
    String text = code(name, settings);
    List<String> statements =
        STATEMENT
            .matcher(text)
            .results()
            .map(match -> (match.group(1) == null ? match.group(2) : match.group(1)).strip())
            .filter(statement -> !statement.isEmpty())
            .toList();
    return new SqlFile(name, settings, statements);
  }

  /** The text without comments, with its imports, and with marks around delimited statements. */
  private static String code(String name, List<String> settings) {
    StringBuilder code = new StringBuilder();
    for (String line : lines(name)) {
      if (line.startsWith("--IMPORT ")) {
        code.append(code(line.substring("--IMPORT ".length()).strip(), new ArrayList<>()));
      } else if (line.startsWith("--SET ")) {
        for (String setting : line.substring("--SET ".length()).split(",(?=\\s*spark\\.)", -1)) {
          settings.add(setting.strip().replaceFirst("\\s*=\\s*", "=").replaceFirst(";$", ""));
        }
      } else if (line.startsWith("--QUERY-DELIMITER-")) {
        code.append(line.contains("START") ? '\u0001' : '\u0002');
      } else if (!line.strip().startsWith("--")) {
        code.append(line).append('\n');
      }
    }
    return code.toString();
  }

  private static List<String> lines(String name) {
    try {
      return Files.readAllLines(ROOT.resolve(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
