package dev.kindling.operations;

import static dev.kindling.operations.SparkHome.JDK;
import static dev.kindling.operations.SparkHome.KINDLING_JAR;
import static dev.kindling.operations.SparkHome.NO_C2;
import static dev.kindling.operations.SparkHome.PLUGIN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.testing.LocalSpark;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code spark-submit} on a stock Spark: where Kindling can run, and where it cannot. */
final class InstallTrial {
  private static final String CACHE =
      "CACHE TABLE t AS SELECT id, date_from_unix_date(int(id)) AS d FROM range(7000)";
  private static final String QUERY = "SELECT sum(id * 3 % 7), max(year(d)) FROM t";
  private static final String ANSWER = "Answer: [[21000,1989]]";
  private static final String PIN = "SET spark.kindling.tier=fused";
  private static final String FUSED =
      "SELECT value > 0 FROM kindling_stats() WHERE name = 'rows_fused'";
  private static final String TRUE = "Answer: [[true]]";

  @TempDir static Path scratch;
  private static SparkHome home;

  @BeforeAll
  static void unpack() throws IOException {
    home = SparkHome.in(scratch);
  }

  @Test
  void theJarWorksFromJarsAndFromTheClassPath() throws Exception {
    assertThat(run(job(JDK, List.of(), CACHE, PIN, QUERY, FUSED)))
        .contains(ANSWER, TRUE)
        .doesNotContain("Kindling");

    ProcessBuilder onClassPath = submit(JDK, List.of(PLUGIN), CACHE, PIN, QUERY, FUSED);
    prependToClassPath(onClassPath, KINDLING_JAR);
    assertThat(run(onClassPath)).contains(ANSWER, TRUE).doesNotContain("Kindling");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -XX:TieredStopAtLevel=1        | C2 compiler is off.*without -Xint
          -XX:CompilationMode=quick-only | C2 compiler is off.*quick-only
          -XX:MaxVectorSize=8            | narrower than 128 bits.*remove -XX:MaxVectorSize
          """)
  void aJvmFlagThatRulesOutKernelsGivesOneLine(String flag, String line) throws Exception {
    ProcessBuilder job = job(JDK, List.of(), CACHE, QUERY);
    job.command().add(1, flag);
    assertRunsUnchanged(job, line);
  }

  @Test
  void aMissingVectorModuleGivesOneLine() throws Exception {
    ProcessBuilder job = job(JDK, List.of(), CACHE, QUERY);
    assertThat(job.command().remove(SparkHome.VECTOR_MODULE)).isTrue();
    assertRunsUnchanged(job, "jdk.incubator.vector is missing.*--add-modules");
  }

  @Test
  void anOlderJavaGivesOneLine() throws Exception {
    String classes = scratch.resolve("for-java-17").toString();
    String sources = "src/test/java/dev/kindling/operations/";
    String[] javac = {
      "--release",
      "17",
      "-proc:none",
      "-d",
      classes,
      "-cp",
      System.getProperty("java.class.path"),
      sources + "Job.java",
      sources + "Streams.java"
    };
    assertThat(ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, javac))
        .isZero();
    ProcessBuilder job = job(oldJdk(), List.of(), CACHE, QUERY);
    prependToClassPath(job, classes);
    assertRunsUnchanged(job, "needs Java 25, and this is Java \\d+; set JAVA_HOME");
  }

  /** Spark reads its version from this resource. */
  @Test
  void anotherSparkGivesOneLine() throws Exception {
    Path folder = Files.createDirectory(scratch.resolve("other"));
    Files.writeString(folder.resolve("spark-version-info.properties"), "version=4.20.0\n");
    ProcessBuilder job = job(JDK, List.of(), CACHE, QUERY);
    prependToClassPath(job, folder.toString());
    assertRunsUnchanged(job, "needs Spark 4.2 or 4.3, and this is Spark 4.20.0");
  }

  /** It calls itself 4.3, and has the classes of 4.2. */
  @Test
  void aSparkThatDoesNotLinkGivesOneLine() throws Exception {
    Path folder = Files.createDirectory(scratch.resolve("mislabelled"));
    Files.writeString(folder.resolve("spark-version-info.properties"), "version=4.3.7\n");
    ProcessBuilder job = job(JDK, List.of(), CACHE, QUERY);
    prependToClassPath(job, folder.toString());
    assertRunsUnchanged(job, "does not link with this build of Spark 4.3.7: .* needs org.apache");
  }

  @Test
  void anUnknownPatchReleaseThatLinksRunsKernels() throws Exception {
    Path folder = Files.createDirectory(scratch.resolve("patched"));
    Files.writeString(folder.resolve("spark-version-info.properties"), "version=4.2.9\n");
    ProcessBuilder job = job(JDK, List.of(), CACHE, PIN, QUERY, FUSED);
    prependToClassPath(job, folder.toString());
    assertThat(run(job)).contains(ANSWER, TRUE).doesNotContain("Kindling is off");
  }

  @Test
  void anExecutorOnAnOlderJavaSaysSoAndTheServerLives() throws Exception {
    try (Standalone cluster = new Standalone(home)) {
      cluster.addWorker(oldJdk(), NO_C2);
      Standalone.Server server = cluster.serve(List.of());
      server.child().awaitLog("(will fail on executor 0, because it needs Java 25)");
      try (SqlClient client = new SqlClient(server.port())) {
        String query = "SELECT sum(id * 3 % 7) FROM range(7000)";
        assertThatThrownBy(() -> client.rows(query))
            .hasMessageContaining("more recent version of the Java Runtime");
        client.rows("SET spark.kindling.mode=off");
        assertThat(client.rows(query)).containsExactly("21000");
      }
    }
  }

  @Test
  void theUsersCacheSerializerIsKeptAndFeedsKernels() throws Exception {
    String own = "org.apache.spark.sql.execution.columnar.DefaultCachedBatchSerializer";
    String numbers = "CACHE TABLE n AS SELECT * FROM range(7000)";
    List<String> options = List.of("--conf=spark.sql.cache.serializer=" + own);
    String[] statements = {
      CACHE,
      numbers,
      PIN,
      QUERY,
      "SELECT max(id ^ 1) FROM n",
      FUSED,
      "SET spark.sql.cache.serializer"
    };
    assertThat(run(job(JDK, options, statements))).contains(ANSWER, "[[6999]]", TRUE, own);
  }

  @Test
  void aCheckpointPassesBetweenSparksWithAndWithoutThePlugin() throws Exception {
    for (int step = 0; step < 3; step++) {
      String stream = "stream " + step + " " + scratch.resolve("stream");
      String output =
          run(step == 1 ? submit(JDK, List.of(), stream) : job(JDK, List.of(), PIN, stream, FUSED));
      assertThat(output).contains("Answer: " + Streams.expected(LocalSpark.stock(), step));
      assertThat(output.contains(TRUE)).isEqualTo(step != 1);
    }
  }

  @Test
  void deltaLakeGivesStockSparksAnswers() throws Exception {
    Path jars = scratch.resolve("delta-jars");
    String pom = Path.of("src/test/delta/pom.xml").toAbsolutePath().toString();
    run(new ProcessBuilder("mvn", "-B", "-q", "-f", pom, "-DoutputDirectory=" + jars));
    List<String> delta =
        List.of(
            "--conf=spark.sql.extensions=io.delta.sql.DeltaSparkSessionExtension",
            "--conf=spark.sql.catalog.spark_catalog=org.apache.spark.sql.delta.catalog.DeltaCatalog",
            "--conf=spark.kindling.mode=auto",
            "--conf=spark.databricks.delta.snapshotPartitions=2");
    List<List<String>> answers = new ArrayList<>();
    for (boolean on : List.of(false, true)) {
      String table = "delta.`" + scratch.resolve("delta-" + on) + "`";
      String totals = "SELECT count(*), sum(id * 3 % 7), sum(k), max(year(d)) FROM " + table;
      List<String> statements =
          new ArrayList<>(
              List.of(
                  PIN,
                  "CREATE TABLE %s USING delta TBLPROPERTIES (delta.enableDeletionVectors = true)"
                          .formatted(table)
                      + " AS SELECT id, id % 10 AS k, date_from_unix_date(int(id)) AS d FROM range(9000)",
                  totals,
                  "UPDATE " + table + " SET k = k + 100 WHERE month(d) = 2",
                  "DELETE FROM " + table + " WHERE id % 11 = 3",
                  "MERGE INTO %s t USING (SELECT * FROM range(8990, 9020)) s ON t.id = s.id"
                          .formatted(table)
                      + " WHEN MATCHED THEN UPDATE SET k = -1"
                      + " WHEN NOT MATCHED THEN INSERT (id, k, d) VALUES (s.id, 5, NULL)",
                  totals,
                  totals + " VERSION AS OF 1",
                  "SELECT k, count(*) FROM " + table + " WHERE id % 3 = 1 GROUP BY k"));
      statements.add(on ? FUSED : "SELECT true");
      String[] args = statements.toArray(String[]::new);
      ProcessBuilder job = on ? job(JDK, delta, args) : submit(JDK, delta, args);
      job.command().add(1, NO_C2);
      appendToClassPath(job, jars + File.separator + "*");
      answers.add(run(job).lines().filter(line -> line.startsWith("Answer: ")).toList());
    }
    assertThat(answers.getLast()).hasSize(10).endsWith(TRUE).isEqualTo(answers.getFirst());
  }

  private static void assertRunsUnchanged(ProcessBuilder job, String line) throws Exception {
    String output = run(job);
    assertThat(output).contains(ANSWER);
    assertThat(output.lines().filter(text -> text.contains("Kindling")))
        .singleElement()
        .asString()
        .containsPattern("Kindling is off, because .*" + line);
  }

  private static ProcessBuilder job(Path jdk, List<String> options, String... statements) {
    List<String> all = new ArrayList<>(List.of(PLUGIN, "--jars=" + KINDLING_JAR));
    all.addAll(options);
    return submit(jdk, all, statements);
  }

  private static ProcessBuilder submit(Path jdk, List<String> options, String... statements) {
    List<String> all = new ArrayList<>(List.of("--master=local[2]", "--conf=spark.ui.port=0"));
    all.addAll(options);
    return home.submit(jdk, List.of(), all, Job.class.getName(), List.of(statements));
  }

  private static void prependToClassPath(ProcessBuilder job, String entry) {
    int at = job.command().indexOf("-cp") + 1;
    job.command().set(at, entry + File.pathSeparator + job.command().get(at));
  }

  private static void appendToClassPath(ProcessBuilder job, String entry) {
    int at = job.command().indexOf("-cp") + 1;
    job.command().set(at, job.command().get(at) + File.pathSeparator + entry);
  }

  private static String run(ProcessBuilder job) throws Exception {
    return home.start(job).output();
  }

  private static Path oldJdk() throws IOException {
    String given = System.getProperty("kindling.oldJdk");
    if (given != null) {
      return Path.of(given);
    }
    try (Stream<Path> jdks = Files.list(JDK.getParent())) {
      return jdks.filter(jdk -> jdk.getFileName().toString().matches(".*\\b(17|21)\\b.*"))
          .filter(jdk -> Files.isExecutable(jdk.resolve("bin/java")))
          .findFirst()
          .orElseThrow(() -> new AssertionError("name a JDK 17 or 21 with -Dkindling.oldJdk=DIR"));
    }
  }
}
