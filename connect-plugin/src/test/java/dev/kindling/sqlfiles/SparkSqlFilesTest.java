package dev.kindling.sqlfiles;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.kernels.Engine;
import dev.kindling.spark.Scala;
import dev.kindling.spark.Settings;
import dev.kindling.testing.LocalSpark;
import dev.kindling.testing.Outcome;
import dev.kindling.testing.PlanInvariants;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.optimizer.ConvertToLocalRelation;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Spark's own SQL test files, each query with Kindling off and then on fused kernels. {@code
 * -Dkindling.sql=REGEX} picks the files; {@code .*} is all.
 */
final class SparkSqlFilesTest {
  private static final Pattern CHOSEN =
      Pattern.compile(
          System.getProperty(
              "kindling.sql", "(null-handling|try_aggregates|postgreSQL/(case|int8))\\.sql"));

  private static final Pattern QUERY =
      Pattern.compile("(?is)(?!.*\\binsert\\s)[(\\s]*(select|with|values|from|table)\\b.*");

  /** These name a file, an address or a program outside the test's own folder. */
  private static final Pattern OUTSIDE =
      Pattern.compile(
          "(?is)\\b(location|directory|path)\\b['\"=\\s]*['\"]|\\.`[^`]*[/$][^`]*`|^add\\s"
              + "|\\b(transform|map|reduce)\\b.*\\busing\\s+['\"]");

  /**
   * Which rows of the last level it keeps depends on the order of a join's matches, which is free.
   */
  private static final Pattern LIMITED_RECURSION =
      Pattern.compile("(?is)(?!.*order by)with recursive\\b.*\\bjoin\\b.*\\blimit \\d+");

  private static final String ONEK =
      "unique1 int, unique2 int, two int, four int, ten int, twenty int, hundred int, thousand int,"
          + " twothousand int, fivethous int, tenthous int, odd int, even int, stringu1 string,"
          + " stringu2 string, string4 string";

  private static final Map<String, Integer> TALLY = new TreeMap<>();

  static Stream<String> files() throws IOException {
    try (Stream<Path> all = Files.walk(SqlFile.ROOT)) {
      return all
          .map(file -> SqlFile.ROOT.relativize(file).toString())
          .filter(name -> name.endsWith(".sql") && CHOSEN.matcher(name).matches())
          // A script is one command, which cannot run twice.
          .filter(name -> !name.startsWith("scripting/"))
          .sorted()
          .toList()
          .stream();
    }
  }

  @AfterAll
  static void report() {
    System.out.println("Spark's SQL files: " + TALLY);
    assertThat(TALLY).containsKey("queries on kernels");
  }

  @ParameterizedTest
  @MethodSource("files")
  void noQueryDiffers(String name) {
    SqlFile file = SqlFile.read(name);
    LiteralTables tables = new LiteralTables();
    SparkSession session = open(file, tables);
    List<String> differences = new ArrayList<>();
    try {
      for (String sql : file.statements()) {
        if (OUTSIDE.matcher(sql).find()) {
          count("statements skipped");
        } else if (QUERY.matcher(sql).matches()) {
          compare(session, sql, differences);
        } else {
          count("commands");
          var _ = run(session, sql, "off");
        }
      }
    } finally {
      tables.clear();
      LocalSpark.stock().sql("DROP DATABASE IF EXISTS sql_file CASCADE");
    }
    assertThat(differences).as(name).isEmpty();
  }

  private static void compare(SparkSession session, String sql, List<String> differences) {
    session.conf().set(Settings.MODE, "off");
    if (!isValid(session, sql)) {
      count("queries that Spark rejects");
      return;
    }
    Outcome expected = run(session, sql, "off");
    long before = kernelBlocks();
    Outcome actual = run(session, sql, "auto");
    boolean onKernels = kernelBlocks() > before;
    Optional<String> difference = actual.differenceFrom(expected);
    if (difference.isEmpty()) {
      count(onKernels ? "queries on kernels" : "queries in Spark's code");
      if (actual.error() == null) {
        checkPlan(session, sql, actual, differences);
      }
    } else if (LIMITED_RECURSION.matcher(sql).matches()
        && actual.error() == null
        && expected.error() == null
        && actual.rows().size() == expected.rows().size()) {
      count("recursions that a limit cuts off within a level");
    } else if (Stream.generate(() -> run(session, sql, "off"))
        .limit(8)
        .allMatch(expected::equals)) {
      differences.add(sql + ": " + difference.get());
    } else {
      count("queries whose answer varies in Spark");
    }
  }

  private static void checkPlan(
      SparkSession session, String sql, Outcome actual, List<String> differences) {
    try {
      if (actual.plan().toString().contains("Exchange")) {
        PlanInvariants.assertHold(
            actual.planThen(() -> run(session, sql, "auto")), () -> planWhenOff(session, sql), sql);
      } else {
        PlanInvariants.assertSlotsAreUnseen(actual.plan(), sql);
      }
    } catch (AssertionError e) {
      differences.add(e.getMessage());
    }
  }

  /** Unlike the oracle, it reads the literal tables from the cache, as Kindling's plan does. */
  private static SparkPlan planWhenOff(SparkSession session, String sql) {
    return run(session, sql, "off", true).plan();
  }

  private static boolean isValid(SparkSession session, String sql) {
    try {
      return session.sql(sql) != null;
    } catch (Exception _) { // Scala throws checked exceptions unannounced.
      return false;
    }
  }

  private static Outcome run(SparkSession session, String sql, String mode) {
    return run(session, sql, mode, !mode.equals("off"));
  }

  private static Outcome run(SparkSession session, String sql, String mode, boolean cached) {
    session.conf().set(LiteralTables.ENABLED, cached);
    session.conf().set(Settings.MODE, mode);
    session.conf().set(Settings.TIER, "fused");
    return Outcome.of(session, sql);
  }

  private static long kernelBlocks() {
    Map<String, Long> stats = Engine.shared().stats();
    return stats.get("rows_fused") + stats.get("blocks_reevaluated");
  }

  private static void count(String kind) {
    TALLY.merge(kind, 1, Integer::sum);
  }

  /** A session with the tables that Spark's harness makes, and with no folding of literal ones. */
  private static SparkSession open(SqlFile file, LiteralTables tables) {
    SparkSession session =
        LocalSpark.stock(
            "spark.sql.session.timeZone=America/Los_Angeles",
            "spark.sql.optimizer.excludedRules=" + ConvertToLocalRelation.ruleName());
    session.sql("CREATE DATABASE IF NOT EXISTS sql_file");
    session.sql("USE sql_file");
    session.sql(
        "CREATE TEMP VIEW testdata AS SELECT int(id) key, string(id) value FROM range(1, 101)");
    load(session, "aggtest", "agg", "a int, b float");
    load(session, "onek", "onek", ONEK);
    load(session, "tenk1", "tenk", ONEK);
    file.settings().forEach(setting -> Outcome.of(session, "SET " + setting));
    ((org.apache.spark.sql.classic.SparkSession) session)
        .experimental()
        .extraStrategies_$eq(Scala.seq(List.of(tables)));
    return session;
  }

  private static void load(SparkSession session, String table, String file, String schema) {
    String folder = "target/spark-tests/" + table;
    if (!Files.exists(Path.of(folder))) {
      String text = "target/spark-tests/test-data/postgresql/" + file + ".data";
      session.read().schema(schema).option("sep", "\t").csv(text).write().parquet(folder);
    }
    session.read().schema(schema).parquet(folder).createOrReplaceTempView(table);
  }
}
