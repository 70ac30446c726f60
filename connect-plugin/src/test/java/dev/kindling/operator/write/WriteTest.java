package dev.kindling.operator.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.kindling.plan.PlanReport;
import dev.kindling.testing.Edge;
import dev.kindling.testing.Outcome;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.command.DataWritingCommandExec;
import org.apache.spark.sql.util.QueryExecutionListener;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each write is made twice, by Kindling and by stock Spark, and the results are compared. */
final class WriteTest {
  private static final String OWN = "KindlingWriteFiles";

  /** Corner values of each flat type, beside columns that Spark's code writes. */
  private static final String EVERY_TYPE =
      """
      SELECT *, array(i, j) list, encode(s, 'utf-8') bin, if(b, NULL, struct(s, map(id, d))) nested,
        cast(p AS decimal(9, 0)) AS small, 7 AS constant, cast(NULL AS string) AS nothing,
        if(b, TIME'23:59:59.999999', TIME'00:00:01') AS time, if(id < 9, TIMESTAMP'1000-01-01', NULL) AS same
      FROM (SELECT * EXCEPT (p), try_cast(p AS decimal(9, 2)) p FROM edge)\
      """;

  @TempDir static Path folder;

  private interface Write extends BiConsumer<SparkSession, String> {}

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "parquet.page.row.count.limit=333,parquet.block.row.count.limit=5003,"
            + "spark.sql.parquet.outputTimestampType=TIMESTAMP_MICROS,"
            + "spark.sql.parquet.compression.codec=zstd,parquet.columnindex.truncate.length=3,"
            + "spark.sql.parquet.datetimeRebaseModeInWrite=LEGACY",
        "spark.sql.parquet.writeLegacyFormat=true,parquet.enable.dictionary=false,"
            + "spark.sql.parquet.outputTimestampType=TIMESTAMP_MILLIS,"
            + "spark.sql.parquet.compression.codec=none,spark.sql.files.maxRecordsPerFile=4095"
      })
  void filesHaveSparksBytes(String settings) {
    sameBytes((spark, path) -> spark.sql(EVERY_TYPE).write().parquet(path), split(settings));
  }

  @Test
  void partitionsAndBucketsHaveSparksFiles() {
    sameBytes(
        (spark, path) -> {
          spark
              .sql(
                  "SELECT id, if(c = 'A', '', c) c, s, b,"
                      + " timestamp_seconds(id div 5000 * -30000000000) ts FROM edge WHERE id % 3 = 0")
              .write()
              .partitionBy("c", "b")
              .bucketBy(2, "s")
              .sortBy("id")
              .option("maxRecordsPerFile", 130)
              .option("path", path)
              .saveAsTable("bucketed_write");
          spark.sql("DROP TABLE bucketed_write");
        },
        "spark.sql.parquet.int96RebaseModeInWrite=LEGACY");
  }

  @Test
  void anInsertOverwritesOnlyItsPartitions() {
    sameBytes(
        (spark, path) -> {
          spark.sql(
              "CREATE TABLE inserted (a long, twice long, s varchar(9), one int, b boolean)"
                  + " USING parquet PARTITIONED BY (one, b) LOCATION '%s'".formatted(path));
          // Spark's sort by the partition alone is not stable.
          spark.sql(
              "INSERT INTO inserted PARTITION (one = 1, b) SELECT id, id, c, b FROM edge SORT BY b, id");
          spark.sql(
              "INSERT OVERWRITE inserted SELECT -id, l, c, 1, b FROM edge WHERE b SORT BY b, id");
          spark.sql("DROP TABLE inserted");
        },
        "spark.sql.sources.partitionOverwriteMode=dynamic");
  }

  @ParameterizedTest
  @ValueSource(strings = {"SELECT * FROM edge WHERE id * id = 2", "SELECT * FROM range(0)"})
  void anEmptyResultLeavesItsSchema(String sql) {
    sameBytes((spark, path) -> spark.sql(sql).write().parquet(path));
  }

  /** Widen it with {@code -Dkindling.writes=N}. */
  @Test
  void randomRunsAndNullsHaveSparksBytes() {
    for (int seed = 0; seed < Integer.getInteger("kindling.writes", 2); seed++) {
      Random random = new Random(seed);
      List<String> columns = new ArrayList<>();
      for (String form : List.of("@ % 2 = 0", "int(@)", "@ * -7919", "repeat(@, @ % 4)", "@ / 3")) {
        String value =
            "pmod(xxhash64(id div %d), %d)"
                .formatted(1 + random.nextInt(2) * random.nextInt(20), 1 << random.nextInt(16));
        columns.add(
            "if(pmod(xxhash64(id div %d, 1), 10) < %d, NULL, %s) c%d"
                .formatted(
                    1 << random.nextInt(11),
                    random.nextInt(10),
                    form.replace("@", value),
                    columns.size()));
      }
      String sql =
          "SELECT %s FROM range(0, %d, 1, 1) WHERE pmod(xxhash64(id, 2), 9) > 0"
              .formatted(String.join(", ", columns), 20 + random.nextInt(30_000));
      sameBytes(
          (spark, path) -> spark.sql(sql).write().parquet(path),
          "parquet.page.row.count.limit=" + (100 + random.nextInt(5000)),
          "parquet.dictionary.page.size=" + (64 << random.nextInt(12)));
    }
  }

  /** Here pages and row groups end at other rows than Spark's do. */
  @Test
  void filesCutBySizeReadBackTheSame() throws Exception {
    Write write =
        (spark, path) ->
            spark
                .sql(
                    "SELECT id, i, x, f, p, w, s, c, b, array(k) list,"
                        + " concat(repeat('é', if(id % 999 = 0, 9000, 40)), s) long,"
                        + " timestamp_seconds(k * 86399) ts FROM edge")
                .write()
                .parquet(path);
    String[] settings = {
      "parquet.block.size=200000", "parquet.page.size=16000", "parquet.dictionary.page.size=4000"
    };
    Written own = own(write, settings);
    Written sparks = run(Edge.stock(settings), write);
    assertThat(own.rowGroups())
        .hasSizeGreaterThan(2)
        .map(BlockMetaData::getCompressedSize)
        .allMatch(size -> size < 220_000);
    assertThat(own.metrics().get("numOutputBytes"))
        .isLessThan(sparks.metrics().get("numOutputBytes") * 21 / 20);
    for (String filter :
        List.of(
            "true",
            "x = double('NaN') OR f <= float(-0.0) OR i IS NULL",
            "long > concat(repeat('é', 40), 'z') OR s = '' OR w < -1000000 OR p = 0.5")) {
      own.rows(filter).assertSameInOrderAs(sparks.rows(filter), filter);
    }

    String python = System.getenv().getOrDefault("KINDLING_PYTHON", "");
    assumeFalse(python.isEmpty() && !"true".equals(System.getenv("CI")), "no KINDLING_PYTHON");
    Process reader =
        new ProcessBuilder(
                python,
                "-B",
                "src/test/python/compare_files.py",
                own.folder().toString(),
                sparks.folder().toString())
            .redirectErrorStream(true)
            .start();
    String output = new String(reader.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(reader.waitFor()).as(output).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          100 div (id - 9000) AS n | DIVIDE_BY_ZERO
          date_add(DATE'1600-01-01', int(-id)) AS n | INCONSISTENT_BEHAVIOR_CROSS_VERSION.WRITE_ANCIENT_DATETIME
          """)
  void aFailedWriteRaisesSparksErrorAndLeavesNothing(String column, String cause)
      throws IOException {
    String[] settings = {
      "spark.sql.parquet.datetimeRebaseModeInWrite=EXCEPTION", "parquet.block.row.count.limit=2000"
    };
    List<String> conditions = new ArrayList<>();
    for (SparkSession spark : List.of(kindling(settings), Edge.stock(settings))) {
      SparkSession.setActiveSession(spark);
      Path out = newFolder();
      Throwable error =
          catchThrowable(
              () ->
                  spark.range(0, 10_000, 1, 1).selectExpr(column).write().parquet(out.toString()));
      assertThat(error).hasStackTraceContaining(cause);
      conditions.add(error.getClass() + " " + Outcome.condition(error));
      try (Stream<Path> left = Files.walk(out)) {
        assertThat(left.filter(Files::isRegularFile)).isEmpty();
      }
    }
    assertThat(conditions.getFirst()).isEqualTo(conditions.getLast());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          json    | id                     | a=b                                        | only Spark's own Parquet
          parquet | array(id)              | a=b                                        | every column to write is nested
          parquet | parse_json(string(id)) | a=b                                        | variant
          parquet | id                     | parquet.writer.version=v2                  | parquet.writer.version needs
          parquet | id                     | parquet.bloom.filter.enabled#n=true        | is set for one column
          parquet | id                     | spark.sql.maxConcurrentOutputFileWriters=2 | several files open
          """)
  void whatIsNotCoveredIsSparksWithAReason(
      String format, String column, String setting, String reason) {
    Written written =
        run(
            kindling(setting),
            (spark, path) ->
                spark
                    .sql("SELECT %s AS n, 1 AS part FROM range(0, 3, 1, 1)".formatted(column))
                    .write()
                    .partitionBy("part")
                    .format(format)
                    .save(path));
    assertThat(written.plan()).isEqualTo("WriteFiles");
    assertThat(written.reasons()).anyMatch(each -> each.contains(reason));
  }

  private static void sameBytes(Write write, String... settings) {
    own(write, settings).assertSameBytesAs(run(Edge.stock(settings), write));
  }

  private static Written own(Write write, String... settings) {
    Written written = run(kindling(settings), write);
    assertThat(written.plan()).as("%s", written.reasons()).isEqualTo(OWN);
    return written;
  }

  private static SparkSession kindling(String... settings) {
    return Edge.session(Edge.Source.PARQUET, settings);
  }

  /** The plan and the metrics are those of the first write that it makes. */
  private static Written run(SparkSession spark, Write write) {
    BlockingQueue<DataWritingCommandExec> commands = new LinkedBlockingQueue<>();
    spark
        .listenerManager()
        .register(
            new QueryExecutionListener() {
              @Override
              public void onSuccess(String action, QueryExecution query, long nanos) {
                if (unwrapped(query.executedPlan()) instanceof DataWritingCommandExec command) {
                  commands.add(command);
                }
              }

              @Override
              public void onFailure(String action, QueryExecution query, Exception error) {}
            });
    Path out = newFolder();
    write.accept(spark, out.toString());
    DataWritingCommandExec command;
    try {
      command = commands.poll(1, TimeUnit.MINUTES);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
    Map<String, Long> metrics =
        Stream.of("numFiles", "numOutputBytes", "numOutputRows", "numParts")
            .collect(Collectors.toMap(name -> name, name -> command.longMetric(name).value()));
    return new Written(out, command.child().nodeName(), PlanReport.of(command).reasons(), metrics);
  }

  private static SparkPlan unwrapped(SparkPlan plan) {
    return switch (plan) {
      case AdaptiveSparkPlanExec adaptive -> unwrapped(adaptive.executedPlan());
      case QueryStageExec stage -> stage.plan();
      default -> plan;
    };
  }

  private static String[] split(String settings) {
    return settings.isEmpty() ? new String[0] : settings.split(",", -1);
  }

  private static Path newFolder() {
    return folder.resolve("out-" + System.nanoTime());
  }
}
