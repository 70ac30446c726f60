package dev.kindling.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.cli.DocsPage.Block;
import dev.kindling.testing.LocalConnect;
import dev.kindling.testing.LocalSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Checks the docs' examples against the product. See docs/internals/testing.md to write one. */
class DocsExamplesTest {
  private static final Pattern FILE_NAME = Pattern.compile("-- (\\S+\\.sql)\\n");
  private static final Pattern ARGUMENT = Pattern.compile("'[^']*'|\"[^\"]*\"|\\S+");
  private static final Pattern FUNCTION = Pattern.compile("kindling_\\w+\\(\\)");

  /** An operator's name, or a reason. */
  private static final Pattern LOOKS_LIKE_OUTPUT =
      Pattern.compile("\\bKindling(?!Plugin|Extensions)[A-Z]|no kernel for|in Spark:");

  @TempDir Path folder;

  @TestFactory
  List<DynamicTest> everyExampleIsWhatTheProductPrints() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    for (DocsPage page : DocsPage.all()) {
      for (Block block : page.blocks()) {
        if (block.language().equals("text") && !block.query().isEmpty()) {
          tests.add(DynamicTest.dynamicTest(block.place(), () -> checkQuery(block)));
        } else if (block.language().equals("console")) {
          tests.add(DynamicTest.dynamicTest(block.place(), () -> checkCommand(block, page)));
        }
      }
    }
    assertThat(tests).isNotEmpty();
    return tests;
  }

  @Test
  void noExampleOfAPlanOrAReasonEscapesTheCheck() throws IOException {
    assertThat(DocsPage.all().stream().flatMap(page -> page.blocks().stream()))
        .filteredOn(
            block ->
                block.language().isEmpty()
                    || (block.language().equals("text") && block.query().isEmpty()))
        .filteredOn(block -> LOOKS_LIKE_OUTPUT.matcher(block.body()).find())
        .map(Block::place)
        .as("blocks that need the SQL or command that prints them; see docs/internals/testing.md")
        .isEmpty();
  }

  @Test
  void theTablesOfTheSqlFunctionsNameAllTheirColumnsAndRows() throws IOException {
    Set<String> documented = new HashSet<>();
    for (DocsPage.Table table :
        DocsPage.all().stream().flatMap(page -> page.tables().stream()).toList()) {
      Matcher function = FUNCTION.matcher(table.section());
      if (function.find() && Set.of("column", "name").contains(table.title())) {
        Dataset<Row> rows = LocalSpark.session().sql("SELECT * FROM " + function.group());
        List<String> real =
            table.title().equals("column")
                ? List.of(rows.columns())
                : rows.collectAsList().stream().map(row -> row.getString(0)).toList();
        List<String> patterns =
            table.names().stream().map(name -> name.replace("*", ".+")).toList();
        assertThat(real)
            .as("missing from %s", table.place())
            .allMatch(name -> patterns.stream().anyMatch(name::matches));
        assertThat(patterns)
            .as("not real, in %s", table.place())
            .allMatch(pattern -> real.stream().anyMatch(name -> name.matches(pattern)));
        documented.add(function.group());
      }
    }
    assertThat(documented).contains("kindling_queries()", "kindling_shapes()", "kindling_stats()");
  }

  @Test
  void anExampleMayLeaveOutButNotChange() {
    String output = "Plan\n+- Sum(a#12L,   b#3)\n   +- Scan\nend\n";
    assertThat(shows("+- Sum(a#1L, …)\n…\nend\n", output)).isTrue();
    assertThat(shows("+- Sum(a#1L)\n", output)).isFalse();
    assertThat(shows("Plan\nend\n", output)).isFalse();
  }

  private static void checkQuery(Block block) {
    SparkSession session =
        LocalSpark.session(
            "spark.sql.shuffle.partitions=200", "spark.kindling.oneJob.maxRows=500000");
    try {
      String output = "";
      for (String sql : block.query().strip().split("(?m);$", 0)) {
        Dataset<Row> result = session.sql(sql);
        output =
            List.of(result.columns()).equals(List.of("plan"))
                ? result.first().getString(0)
                : ((org.apache.spark.sql.classic.Dataset<Row>) result).showString(20, 0, false);
      }
      assertPrints(output, block.body(), block);
    } finally {
      // Which also takes them out of the cache that all tests share.
      session.sessionState().catalog().getTempViewNames().foreach(session.catalog()::dropTempView);
    }
  }

  private void checkCommand(Block block, DocsPage page) throws IOException {
    String[] commandAndOutput = block.body().split("\n", 2);
    assertThat(commandAndOutput[0]).as(block.place()).matches("\\$ \\./kindling (compare|emit) .*");
    Map<String, String> files = new HashMap<>();
    for (Block each : page.blocks()) {
      Matcher name = FILE_NAME.matcher(each.body());
      if (name.lookingAt()) {
        files.put(
            name.group(1),
            Files.writeString(folder.resolve(name.group(1)), each.body()).toString());
      }
    }
    List<String> args = new ArrayList<>();
    ARGUMENT
        .matcher(commandAndOutput[0])
        .results()
        .skip(2)
        .map(word -> word.group().replaceAll("^['\"](.*)['\"]$", "$1"))
        .forEach(word -> args.add(files.getOrDefault(word, word)));
    if (args.getFirst().equals("compare")) {
      args.addAll(List.of("--runs=1", "--remote", LocalConnect.url()));
    }
    CommandRun run = CommandRun.of(args.toArray(String[]::new));
    assertPrints(run.out() + run.err(), commandAndOutput[1], block);
  }

  private static void assertPrints(String output, String example, Block block) {
    assertThat(shows(example, output))
        .withFailMessage(
            "%s shows:%n%s%nbut the product prints:%n%s", block.place(), example, output)
        .isTrue();
  }

  /** Whether the example is a run of the output's lines. */
  private static boolean shows(String example, String output) {
    String lines =
        plain(example)
            .map(
                line ->
                    line.equals("…")
                        ? "(?:.*\\n)*?"
                        : Pattern.quote(line).replace("…", "\\E.*\\Q") + "\\n")
            .collect(Collectors.joining());
    return Pattern.compile("(?m)^" + lines)
        .matcher(plain(output).collect(Collectors.joining("\n", "", "\n")))
        .find();
  }

  /** With one space for several, and without Spark's ids of columns. */
  private static Stream<String> plain(String text) {
    return text.lines().map(line -> line.strip().replaceAll(" +", " ").replaceAll("#\\d+", "#"));
  }
}
