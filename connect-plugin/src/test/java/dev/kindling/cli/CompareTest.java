package dev.kindling.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.kindling.testing.LocalConnect;
import dev.kindling.testing.LocalSpark;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompareTest {
  private static final String MODE = "'${spark.kindling.mode}'";

  @TempDir Path folder;

  @Test
  void onlyTheSetupWritesAndAFailureStopsNoOtherQuery() throws IOException {
    String table = "parquet.`" + folder.resolve("log") + "`";
    Path setup =
        file(
            "setup.sql",
            "INSERT OVERWRITE DIRECTORY '%s' USING parquet SELECT 7 AS i"
                .formatted(folder.resolve("log")));
    Path queries =
        file(
            "q.sql",
            """
            \uFEFFSET least=3;\r
            CREATE TEMP VIEW v AS SELECT id % 5 AS k, id FROM range(100);\r
            SELECT k, sum(id), ';' FROM v WHERE id > ${least} GROUP BY k; -- isn't; a query\r
            DROP VIEW v;\r
            SELECT * FROM v;\r
            WITH c AS (SELECT 1) INSERT INTO LOG SELECT * FROM c;\r
            BEGIN SELECT 1; INSERT INTO LOG VALUES (1); END;\r
            SELECT soundex(string(i)) FROM LOG\r
            """
                .replace("LOG", table));

    CommandRun run = compare("--setup", setup.toString(), queries.toString());

    JsonNode report = new ObjectMapper().readTree(run.out());
    assertThat(run.exitCode()).as(run.err()).isZero();
    assertThat(report)
        .map(
            query ->
                query.get("name").asText()
                    + " "
                    + query.get("answer").asText()
                    + " "
                    + query.get("same"))
        .containsExactly(
            "q.sql:3 same true",
            "q.sql:5 failed null",
            "q.sql:6 skipped null",
            "q.sql:7 skipped null",
            "q.sql:8 same true");
    assertThat(report.get(0).get("operators_kindling").asInt()).isPositive();
    assertThat(report.get(0).get("off_ms").asDouble()).isPositive();
    assertThat(report.get(0).get("on_ms").asDouble()).isPositive();
    assertThat(report.get(1).get("note").asText()).contains("TABLE_OR_VIEW_NOT_FOUND");
    assertThat(report.get(4).get("reasons").toString()).contains("soundex");
    assertThat(run.err()).contains("[setup 1/1] setup.sql", "[8/8] q.sql:8");
    assertThat(LocalSpark.stock().sql("SELECT * FROM " + table).count()).isOne();
  }

  /** A query that reads the mode stands for a wrong answer. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "SELECT MODE AS m | 1 | different | only with Kindling on: [auto]",
        "SELECT assert_true(MODE = 'off') AS m | 1 | different | USER_RAISED_EXCEPTION",
        "SELECT assert_true(MODE = 'auto') AS m | 1 | different | only with Kindling off",
        "SELECT MODE AS m LIMIT 1 | 1 | different | even without the LIMIT",
        "SELECT if(MODE = 'off', id, 2 - id) AS i FROM range(0, 3, 1, 1) LIMIT 1 | 0 | limit | LIMIT",
        "SELECT id, sum(if(MODE = 'off', id, 100000 - id) * 1e0) AS x FROM range(100001) GROUP BY id | 1 | different | checksums",
        "SELECT uuid() AS u | 0 | unchecked | changes from run to run",
        "SELECT id, if(id = 5, MODE, null) AS m FROM range(100001) | 1 | different | checksums",
        "SELECT id, map(1, id) AS m, id / 3e0 AS x FROM range(100001) | 0 | same | is large",
      })
  void theExitCodeSaysWhetherAnAnswerDiffers(String sql, int exitCode, String answer, String note)
      throws IOException {
    CommandRun run = compare(file("q.sql", sql.replace("MODE", MODE)).toString());

    JsonNode query = new ObjectMapper().readTree(run.out()).get(0);
    assertThat(query.get("answer").asText()).isEqualTo(answer);
    assertThat(query.get("note").asText()).contains(note);
    assertThat(run.exitCode()).isEqualTo(exitCode);
  }

  @Test
  void whatKeepsItFromComparingIsOneLineAndExitCodeTwo() throws IOException {
    String query = file("q.sql", "SELECT 1").toString();
    int closed;
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      closed = socket.getLocalPort();
    }
    Path utf16 = Files.writeString(folder.resolve("wide.sql"), "SELECT 1", StandardCharsets.UTF_16);

    assertRefused(compare(folder + "/none.sql"), "there is no file");
    assertRefused(compare(folder.toString()), "is a folder");
    assertRefused(compare(utf16.toString()), "save it as UTF-8");
    assertRefused(compare(file("empty.sql", "-- nothing\n;").toString()), "no statement in");
    assertRefused(CommandRun.of("compare", "--runs", "0", query), "--runs must be");
    assertRefused(CommandRun.of("compare", "--remote", "spark:1", query), "such as sc://");
    assertRefused(
        CommandRun.of("compare", "--remote", "sc://127.0.0.1:" + closed, query),
        "cannot connect to 127.0.0.1:" + closed);
    assertRefused(
        compare("--setup", file("s.sql", "SET a=1;\nUSE nowhere").toString(), query),
        "the setup failed at s.sql:2");
  }

  private static void assertRefused(CommandRun run, String cause) {
    assertThat(run.err().lines().toList().getLast()).startsWith("kindling: ").contains(cause);
    assertThat(run.out()).isEmpty();
    assertThat(run.exitCode()).isEqualTo(2);
  }

  private static CommandRun compare(String... more) {
    Stream<String> args =
        Stream.of("compare", "--json", "--runs=1", "--remote", LocalConnect.url());
    return CommandRun.of(Stream.concat(args, Stream.of(more)).toArray(String[]::new));
  }

  private Path file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }
}
