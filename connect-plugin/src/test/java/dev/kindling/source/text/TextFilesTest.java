package dev.kindling.source.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.operator.OperatorRules;
import dev.kindling.testing.LocalSpark;
import dev.kindling.testing.Outcome;
import dev.kindling.testing.PlanInvariants;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whole queries over CSV and JSON files as users save them, against Spark without Kindling. */
class TextFilesTest {
  private static final String COLUMNS = "(id INT, name STRING, _corrupt_record STRING)";
  private static final String ALL = "SELECT * FROM t";

  @TempDir private Path folder;
  private String table = "";

  /** The records that the latest query gave Kindling's parser and Spark's. */
  private List<Long> parsed = List.of();

  @Test
  void aSpreadsheetsExportIsOrdinary() throws IOException {
    save("a.csv", "\357\273\277ID;Name\r\n1;\"a;\"\"b\"\"\"\r\n\r\n# note\r\n2;NA\r3;caf\351\n4;");
    csv("header true, enforceSchema false, sep ';', escape '\"', comment '#', nullValue 'NA'");
    assertThat(same(ALL).rows()).hasSize(4);
    assertThat(parsed).containsExactly(4L, 0L);
    assertThat(same(ALL, "spark.sql.caseSensitive=true").error()).isNotEmpty();
  }

  @Test
  void aQueryMayFilterOnTheCorruptRecords() throws IOException {
    save("a.csv", "1,a\nx,b\n3,c\n");
    csv("header false");
    assertThat(same(ALL + " WHERE _corrupt_record IS NULL").rows()).hasSize(2);
    assertThat(same(ALL + " WHERE _corrupt_record IS NOT NULL").rows()).hasSize(1);
  }

  @Test
  void fieldsSpanLinesUntilSparkTakesTheRestOfTheFile() throws IOException {
    String records = lines(40_000, i -> i + ",\"one\r\ntwo\nthree\"\r");
    save("a.csv", "id,name\r\n" + records + "x,\"ragged\r\n\",\r\n7,\"last\r\nrow\"");
    csv("header true, multiLine true");
    same(ALL);
    assertThat(parsed).containsExactly(40_000L, 2L);
  }

  @Test
  void aHeaderOfManyKilobytesStillTellsTheKindOfLineBreak() throws IOException {
    save("a.csv", "id," + "name".repeat(2000) + "\r\n1,a\r\n");
    csv("header true, multiLine true");
    assertThat(same(ALL).rows()).hasSize(1);
  }

  @Test
  void fieldsOfBlanksAreSparks() throws IOException {
    save("a.csv", "1, a\n\"\\\"\", \n3, \n");
    csv("ignoreLeadingWhiteSpace true, nullValue 'NA'");
    same(ALL);
    assertThat(parsed).containsExactly(1L, 2L);
    save("a.csv", "1,\" \"\n");
    csv("ignoreTrailingWhiteSpace true");
    same(ALL);
    assertThat(parsed).containsExactly(0L, 1L);
  }

  @Test
  void malformedRecordsFollowTheMode() throws IOException {
    save("a.csv", lines(1500, i -> i == 1200 ? "x,bad" : i == 1300 ? "1" : i + ",ok"));
    for (String mode : List.of("PERMISSIVE", "DROPMALFORMED")) {
      csv("mode '" + mode + "'");
      same(ALL);
      assertThat(parsed).containsExactly(1498L, 2L);
    }
    csv("mode 'FAILFAST'");
    assertThat(same(ALL).error()).startsWith("MALFORMED_RECORD");
    assertThat(same("SELECT id + 1 FROM t LIMIT 1200").rows()).hasSize(1200);
    assertThat(same("SELECT name FROM t").rows()).hasSize(1500);
    assertThat(same("SELECT _corrupt_record FROM t").error()).contains("CORRUPT_RECORD");
  }

  @Test
  void pushedFiltersComeBeforeOtherConjuncts() throws IOException {
    save("a.json", lines(100, i -> "{\"id\":" + i + ",\"name\":\"n" + i % 3 + "\"}"));
    table = COLUMNS + " USING json OPTIONS (path '" + folder + "')";
    assertThat(same("SELECT id FROM t WHERE 1 / id > 0 AND name = 'n1'").rows()).hasSize(33);
    same("SELECT id FROM t WHERE rand(1) < 0.5 AND name = 'n1'");
    assertThat(parsed).containsExactly(100L, 0L);
  }

  @Test
  void splitsCompressionPartitionsAndMetadataAreSparks() throws IOException {
    String text = "id,name\n" + lines(3000, i -> i + ",name " + i + (i % 2 == 0 ? "\r" : ""));
    for (String name : List.of("p=1/a.csv", "p=1/b.csv.gz", "p=2/c.csv.bz2", "p=3/d.csv.deflate")) {
      save(name, text);
    }
    table = "(id INT, name STRING, p INT) USING csv OPTIONS (header true, path '" + folder + "')";
    String small = "spark.sql.files.maxPartitionBytes=9001";
    same("SELECT *, input_file_name(), input_file_block_start() FROM t WHERE id % 7 = 0", small);
    assertThat(parsed).containsExactly(12_000L, 0L);
    same("SELECT _metadata.file_name, p, _c1 FROM csv.`" + folder + "`", small);
    assertThat(parsed).containsExactly(12_004L, 0L);
    assertThat(inputMetrics(LocalSpark.session())).isEqualTo(inputMetrics(LocalSpark.stock()));

    String pruned =
        "SELECT sum(t.id) FROM t JOIN (SELECT int(id) AS p FROM range(9) WHERE id % 7 = 2) USING (p)";
    same(pruned);
    assertThat(parsed).containsExactly(3000L, 0L);
  }

  @Test
  void theRowsBeforeTheDamageOfAFileAreKept() throws IOException {
    Path file = save("a.csv.gz", lines(30_000, i -> i + ",name " + i));
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) / 2));
    csv("header false");
    assertThat(same(ALL).error()).startsWith("FAILED_READ_FILE");
    assertThat(same(ALL, "spark.sql.files.ignoreCorruptFiles=true").rows()).isNotEmpty();
  }

  @Test
  void nestedValuesGroupAlikeInAnyOrderOfMembers() throws IOException {
    save(
        "a.json",
        """
        {"s":{"a":"x","b":["y",null]},"m":{"k":1.5}}
        {"m":null,"s":{"b":["y",null],"other":[{}],"a":"\\u0078"}}
        [{"s":{"a":"x","b":["y",null]}},{"s":{'a':'z'}}]
        """);
    table =
        "(s STRUCT<a: STRING, b: ARRAY<STRING>>, m MAP<STRING, DOUBLE>) USING json OPTIONS (path '"
            + folder
            + "')";
    assertThat(same("SELECT s, count(*) FROM t GROUP BY s ORDER BY 2").rows()).hasSize(2);
    assertThat(parsed).containsExactly(2L, 1L);
    same("SELECT s.b[0], m['k'], *, rand(1) FROM t");
    same("SELECT * FROM t a JOIN t b ON a.s.a = b.s.a WHERE a.m IS NOT NULL AND b.m IS NOT NULL");
  }

  @Test
  void aScanThatIsNotCoveredSaysWhy() throws IOException {
    save("a", "1||a\n");
    for (String[] each :
        new String[][] {
          {"csv OPTIONS (sep '||'", "the separator has several characters"},
          {"csv OPTIONS (emptyvalue 'x'", "does not cover the option emptyvalue"},
          {"csv OPTIONS (encoding 'UTF-16LE'", "the encoding is UTF-16LE"},
          {"json OPTIONS (multiLine true", "a file is one JSON value"}
        }) {
      table = COLUMNS + " USING " + each[0] + ", path '" + folder + "')";
      Outcome outcome = same("SELECT id, count(*) FROM t GROUP BY id");
      assertThat(parsed).containsExactly(0L, 0L);
      assertThat(OperatorRules.PLANNER.report(outcome.plan()).reasons())
          .anyMatch(reason -> reason.endsWith(each[1]));
    }
  }

  private Outcome same(String sql, String... settings) {
    Outcome expected = Outcome.of(withTable(LocalSpark.stock(settings)), sql);
    long[] before = TextCase.counts();
    Outcome actual = Outcome.of(withTable(LocalSpark.session(settings)), sql);
    long[] after = TextCase.counts();
    parsed = List.of(after[0] - before[0], after[1] - before[1]);
    actual.assertSameInOrderAs(expected, sql);
    if (!expected.rows().isEmpty()) {
      PlanInvariants.assertHold(actual.plan(), expected.plan(), sql);
    }
    return actual;
  }

  /** The records that each task has read when its input ends, and whether it has counted bytes. */
  private List<String> inputMetrics(SparkSession session) {
    MapPartitionsFunction<Row, String> drain =
        rows -> {
          rows.forEachRemaining(_ -> {});
          var input = TaskContext.get().taskMetrics().inputMetrics();
          return List.of(input.recordsRead() + " " + (input.bytesRead() > 0)).iterator();
        };
    return withTable(session)
        .sql("SELECT name FROM t WHERE id > 9")
        .mapPartitions(drain, Encoders.STRING())
        .collectAsList();
  }

  private SparkSession withTable(SparkSession session) {
    session.sql("CREATE TEMPORARY VIEW t " + table);
    return session;
  }

  private void csv(String options) {
    table = COLUMNS + " USING csv OPTIONS (" + options + ", path '" + folder + "')";
  }

  /** Writes a byte for each character, compressed as the name says. */
  private Path save(String name, String bytes) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    var codec =
        new CompressionCodecFactory(new Configuration())
            .getCodec(new org.apache.hadoop.fs.Path(name));
    try (OutputStream plain = Files.newOutputStream(file);
        OutputStream out = codec == null ? plain : codec.createOutputStream(plain)) {
      out.write(bytes.getBytes(ISO_8859_1));
    }
    return file;
  }

  private static String lines(int count, IntFunction<String> line) {
    return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("\n", "", "\n"));
  }
}
