package dev.kindling.source.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.kindling.expression.translate.Lanes;
import dev.kindling.kernels.Engine;
import dev.kindling.testing.LocalSpark;
import dev.kindling.testing.Outcome;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files as users have them give stock Spark's rows, on kernels, through the expected reader. */
final class UsersFilesTest {
  private static final String ROWS =
      """
      SELECT id, int(id % 3) part, if(id % 7 = 0, NULL, int(id * 7919 % 100003)) i,
        smallint(id % 300) s, id % 5 = 0 b, float(id / 7) f, if(id % 11 = 0, double('NaN'), id / 3) x,
        date_add(DATE '@-01-01', int(id % 900)) d,
        TIMESTAMP '@-03-01 00:00:00' + make_dt_interval(0, 0, int(id * 37), 0.125) ts,
        cast(id * 0.37 AS decimal(8, 2)) small, cast(id * 1234.5678 AS decimal(17, 4)) medium,
        cast(if(id % 13 = 0, NULL, id * 0.001) AS decimal(30, 3)) large,
        if(id % 9 = 0, NULL, concat('é', if(id < 1500, id % 4, id))) text
      FROM range(0, 3000, 1, 1)\
      """;

  @TempDir static Path folder;

  @ParameterizedTest(name = "{0} {1} {2} {3}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          parquet | kindling       | 2020 | parquet.dictionary.page.size=256,parquet.page.row.count.limit=500
          parquet | kindling       | 2020 | spark.sql.parquet.outputTimestampType=TIMESTAMP_MILLIS
          parquet | kindling       | 1500 | spark.sql.parquet.writeLegacyFormat=true
          parquet | spark_calendar | 1500 | spark.sql.parquet.datetimeRebaseModeInWrite=LEGACY,spark.sql.parquet.int96RebaseModeInWrite=LEGACY
          parquet | kindling       | 2020 | parquet.writer.version=v2,parquet.enable.dictionary=false
          orc     |                | 2020 | orc.compress=zlib
          orc     |                | 1500 | orc.dictionary.key.threshold=1
          """)
  void sparksFilesWithPartitionColumns(String format, String reader, int year, String settings) {
    String path = newFolder();
    rows(year, settings.split(",", -1)).write().partitionBy("part").format(format).save(path);
    assertThat(check(session -> session.read().format(format).load(path)))
        .containsExactly(some(reader));
  }

  @ParameterizedTest
  @CsvSource({"parquet, kindling", "orc,"})
  void missingAndWidenedColumnsBesideAnEmptyFile(String format, String reader) {
    String path = newFolder();
    rows(2020).write().format(format).save(path);
    rows(2020).drop("i", "text", "ts").write().mode("append").format(format).save(path);
    rows(2020).limit(0).write().mode("append").format(format).save(path);
    for (String schema :
        List.of(
            "id long, i long, s int, f double, small decimal(12, 2), text string, ts timestamp",
            "id long, i double, small decimal(20, 5), absent date")) {
      Set<String> used = check(session -> session.read().schema(schema).format(format).load(path));
      assertThat(used)
          .isEqualTo(
              reader == null
                  ? Set.of()
                  : Set.of(schema.contains("absent") ? "spark_conversion" : reader));
    }
  }

  @ParameterizedTest
  @CsvSource({"parquet, kindling", "orc,"})
  void nestedColumns(String format, String reader) {
    String path = newFolder();
    rows(2020)
        .selectExpr(
            "id", "array(i, s) a", "if(b, NULL, struct(text, array(d))) st", "map(id, ts) m")
        .write()
        .format(format)
        .save(path);
    assertThat(check(session -> session.read().format(format).load(path)))
        .containsExactly(some(reader));
  }

  @Test
  void filesOfPyarrowAndDuckDb() throws Exception {
    String python = System.getenv().getOrDefault("KINDLING_PYTHON", "");
    assumeFalse(python.isEmpty() && !"true".equals(System.getenv("CI")), "no KINDLING_PYTHON");
    Path out = Files.createDirectory(Path.of(newFolder()));
    Path errors = folder.resolve("write_files.log");
    Process writer =
        new ProcessBuilder(python, "-B", "src/test/python/write_files.py", out.toString())
            .redirectError(errors.toFile())
            .start();
    String output = new String(writer.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    int status = writer.waitFor();
    assertThat(status).as(Files.readString(errors)).isZero();
    // Each line names a file, and the readers that must take it.
    assertThat(output.lines()).hasSizeGreaterThan(5);
    for (String line : output.lines().toList()) {
      String[] words = line.split(" ", -1);
      String format = words[0].substring(words[0].indexOf('.') + 1);
      String path = out.resolve(words[0]).toString();
      assertThat(check(session -> session.read().format(format).load(path)))
          .as(line)
          .containsExactlyInAnyOrderElementsOf(List.of(words).subList(1, words.length));
    }
  }

  @ParameterizedTest
  @CsvSource({"csv", "json", "jdbc"})
  void sourcesOfRowsKeepWorking(String format) {
    Map<String, String> place =
        format.equals("jdbc")
            ? Map.of("url", "jdbc:h2:" + newFolder(), "dbtable", "t")
            : Map.of("path", newFolder(), "header", "true", "inferSchema", "true");
    rows(2020).drop("b", "x").write().format(format).options(place).save();
    compare(session -> session.read().format(format).options(place).load(), false);
  }

  /** Gives the Parquet readers that took the files. */
  private static Set<String> check(Function<SparkSession, Dataset<Row>> table) {
    Readers readers = Readers.fromNow();
    compare(table, true);
    return readers.used();
  }

  private static void compare(Function<SparkSession, Dataset<Row>> table, boolean givesColumns) {
    String zone = "spark.sql.session.timeZone=Europe/Amsterdam";
    SparkSession stock = LocalSpark.stock(zone);
    table.apply(stock).createOrReplaceTempView("t");
    SparkSession kindling = LocalSpark.session(zone, "spark.kindling.tier=fused");
    table.apply(kindling).createOrReplaceTempView("t");
    for (String query : queries(stock.table("t").schema())) {
      Outcome expected = Outcome.of(stock, query);
      assertThat(expected.rows()).as(query + ": " + expected.error()).isNotEmpty();
      long before = Engine.shared().stats().get("rows_fused");
      Outcome.of(kindling, query).assertSameAs(expected, query);
      // Whether a source of rows enters columns is a matter of cost.
      if (givesColumns) {
        assertThat(Engine.shared().stats().get("rows_fused")).as(query).isGreaterThan(before);
      }
    }
  }

  /** Every column passes through a filter, and each that kernels know is a key and an argument. */
  private static List<String> queries(StructType schema) {
    List<String> keys = new ArrayList<>();
    List<String> functions = new ArrayList<>();
    for (StructField field : schema.fields()) {
      functions.add("count(" + field.name() + ")");
      if (Lanes.of(field.dataType()) != null) {
        functions.add("max(" + field.name() + ")");
      }
      if (Lanes.of(field.dataType()) != null || Lanes.isText(field.dataType())) {
        keys.add(field.name());
      }
    }
    return List.of(
        "SELECT * FROM t WHERE id % 4 <> 1",
        "SELECT %s FROM t WHERE id %% 50 = 3".formatted(String.join(", ", functions)),
        "SELECT %s, count(*) FROM t WHERE id > 700 GROUP BY ALL"
            .formatted(String.join(", ", keys)));
  }

  private static Dataset<Row> rows(int year, String... settings) {
    return LocalSpark.stock(settings).sql(ROWS.replace("@", Integer.toString(year)));
  }

  private static String[] some(String reader) {
    return Stream.ofNullable(reader).toArray(String[]::new);
  }

  private static String newFolder() {
    return folder.resolve(UUID.randomUUID().toString()).toString();
  }
}
