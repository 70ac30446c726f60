package dev.kindling.bench.suites;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import dev.kindling.kernels.Engine;
import dev.kindling.testing.Outcome;
import dev.kindling.testing.PlanInvariants;
import io.trino.tpcds.Table;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * The TPC queries of Spark's test jar on small data, on fused kernels and with Kindling off. Both
 * their answers and what Spark decides about their plans must be the same.
 */
final class TpcAnswersTest {
  @TempDir static Path folder;
  private static SparkSession spark;

  @BeforeAll
  static void start() {
    spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.plugins", "dev.kindling.KindlingPlugin")
            .config("spark.ui.enabled", "false")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.sql.shuffle.partitions", "2")
            // Kindling can only estimate the sizes of Spark's partitions, and some here are near
            // the
            // default of 1 MB.
            .config("spark.sql.adaptive.coalescePartitions.minPartitionSize", "32m")
            .config("spark.sql.warehouse.dir", folder.toUri().toString())
            .config("spark.kindling.tier", "fused")
            .config("spark.kindling.oneJob.maxRows", "0")
            .getOrCreate();
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  @Test
  void all22OfTpchGiveStockSparksAnswers() throws IOException {
    for (TpchTable<?> table : TpchTable.getTables()) {
      load(Dataset.tpch(table, "0.01")).createOrReplaceTempView(table.getTableName());
    }
    assertThat(compareAll("tpch")).isEqualTo(22);
  }

  /** {@code -Dkindling.tpcds=REGEX} picks the sets of queries; {@code .*} is all. */
  @Test
  @EnabledIfSystemProperty(named = "kindling.tpcds", matches = ".+")
  void allOfTpcdsGiveStockSparksAnswers() throws IOException {
    for (Table table : Table.getBaseTables()) {
      var rows = load(Dataset.tpcds(table, "0.05"));
      if (table == Table.CUSTOMER) {
        // The specification's versions name this column differently.
        rows = rows.withColumn("c_last_review_date", rows.col("c_last_review_date_sk"));
      }
      rows.createOrReplaceTempView(table.getName());
    }
    for (String set : List.of("tpcds", "tpcds-v2.7.0", "tpcds-modifiedQueries")) {
      if (set.matches(System.getProperty("kindling.tpcds"))) {
        assertThat(compareAll(set)).isGreaterThan(20);
      }
    }
  }

  private static org.apache.spark.sql.Dataset<Row> load(Dataset data) throws IOException {
    Path text = folder.resolve(data.set() + data.table() + ".txt");
    MoreFiles.asCharSink(text, UTF_8).writeLines(data.lines().get(), "\n");
    spark.conf().set("spark.kindling.mode", "off");
    var rows = spark.read().schema(data.schema()).option("sep", "|").csv(text.toString());
    rows.write().parquet(text + ".parquet");
    return spark.read().schema(data.schema()).parquet(text + ".parquet");
  }

  /** Gives the number of queries. */
  private static int compareAll(String set) throws IOException {
    List<Path> files;
    try (Stream<Path> listed = Files.list(Path.of("target/classes", set))) {
      files = listed.sorted().toList();
    }
    int withRows = 0;
    List<String> differences = new ArrayList<>();
    for (Path file : files) {
      String sql = Files.readString(file);
      Outcome expected = run(sql, "off");
      assertThat(expected.isValid()).as("%s: %s", file, expected).isTrue();
      long before = Engine.shared().stats().get("rows_fused");
      Outcome actual = run(sql, "auto");
      try {
        actual.assertSameAs(expected, file.toString());
        if (!expected.rows().isEmpty()) {
          withRows++;
          String plan = actual.plan().toString();
          assertThat(plan).as("%s", file).contains("Kindling");
          // An aggregate of plain columns needs no kernel.
          if (plan.contains("shape=")) {
            assertThat(Engine.shared().stats().get("rows_fused"))
                .as("%s", file)
                .isGreaterThan(before);
          }
        }
        if (expected.error() == null) {
          PlanInvariants.assertHold(
              actual.planThen(() -> run(sql, "auto")),
              expected.planThen(() -> run(sql, "off")),
              file.toString());
        }
      } catch (AssertionError e) {
        differences.add(e.getMessage());
      }
    }
    System.out.printf("%s: %d queries, %d with rows%n", set, files.size(), withRows);
    assertThat(differences).isEmpty();
    assertThat(withRows).isGreaterThan(files.size() / 4);
    return files.size();
  }

  private static Outcome run(String sql, String mode) {
    spark.conf().set("spark.kindling.mode", mode);
    return Outcome.of(spark, sql);
  }
}
