package dev.kindling.connect;

import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Observation;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

/**
 * What an unchanged Scala client must be able to do. The client's jar cannot share a JVM with the
 * server's, so {@link ConnectClientsTest} runs this as a program. Each public method is a check.
 */
public final class ScalaClientChecks {
  private static final String MODE = "spark.kindling.mode";
  private static final String OPERATOR = "Kindling[A-Z]";
  private static final int ROWS = 7000;
  private static final long TOTAL = ROWS / 7L * (1 + 2 + 3 + 4 + 5 + 6);
  private static final String QUERY = "SELECT sum(id * 3 % 7) FROM range(" + ROWS + ")";

  private final String url;
  private final Path folder;
  private final SparkSession spark;

  /** Held, because gRPC logs an error for each channel that is collected while open. */
  private final List<SparkSession> sessions = new ArrayList<>();

  private ScalaClientChecks(String url, Path folder) {
    this.url = url;
    this.folder = folder;
    this.spark = connect("");
  }

  static void main(String[] args) throws IllegalAccessException {
    var checks = new ScalaClientChecks(args[0], Path.of(args[1]));
    int failures = 0;
    Method[] methods = ScalaClientChecks.class.getDeclaredMethods();
    Arrays.sort(methods, Comparator.comparing(Method::getName));
    for (Method check : methods) {
      if (Modifier.isPublic(check.getModifiers())) {
        System.out.println(check.getName());
        try {
          check.invoke(checks);
        } catch (InvocationTargetException e) {
          failures++;
          e.getTargetException().printStackTrace(System.out);
        }
      }
    }
    System.exit(failures);
  }

  public void anUnchangedClientRunsOnKernels() {
    long before = kernelRows();
    assertThat(total(spark)).isEqualTo(TOTAL);
    assertThat(kernelRows() - before).isGreaterThanOrEqualTo(ROWS);
    assertThat(explain(spark)).containsPattern(OPERATOR);
  }

  public void theConnectionStringTurnsKindlingOff() {
    SparkSession off = connect(";kindling=off");
    long before = kernelRows();
    assertThat(total(off)).isEqualTo(TOTAL);
    assertThat(kernelRows()).isEqualTo(before);
    assertThat(explain(off)).doesNotContainPattern(OPERATOR);

    off.conf().set(MODE, "auto");
    assertThat(total(off)).isEqualTo(TOTAL);
    assertThat(kernelRows()).isGreaterThan(before);
  }

  public void aBadModeIsRefusedWithTheValidOnes() {
    assertThatThrownBy(() -> total(connect(";kindling=fast")))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("'fast'", "connection string", "auto, off, require");
  }

  public void theSchemaIsSparks() {
    Dataset<Row> rows = spark.range(3).selectExpr("id + 1 AS a", "try_add(id, 1) AS b");
    assertThat(rows.schema().toDDL()).isEqualTo("a BIGINT NOT NULL,b BIGINT");
    assertThat(rows.first().schema()).isEqualTo(rows.schema());
  }

  public void aSelfJoinResolvesByPlanId() {
    Dataset<Row> base = spark.range(10).selectExpr("id", "id * 2 AS v");
    Dataset<Row> left = base.filter("id >= 0");
    Dataset<Row> right = base.selectExpr("id + 1 AS id", "v");
    // Having been roots, both are in the server's plan cache.
    assertThat(left.collectAsList()).hasSameSizeAs(right.collectAsList());
    Dataset<Row> joined = left.join(right, left.col("id").equalTo(right.col("id")));
    assertThat(joined.select(left.col("v").minus(right.col("v"))).collectAsList())
        .hasSize(9)
        .allMatch(row -> row.getLong(0) == 2);
  }

  public void observedMetricsArriveFromQueriesAndWrites() throws InterruptedException {
    Observation ofQuery = new Observation("query");
    spark.range(ROWS).filter("id % 7 = 0").observe(ofQuery, count(lit(1)).as("n")).collectAsList();
    assertThat(ofQuery.future().isCompleted()).isTrue();
    assertThat(ofQuery.getAsJava()).containsEntry("n", ROWS / 7L);

    Observation ofWrite = new Observation("write");
    String path = folder.resolve("observed").toString();
    spark.range(ROWS).observe(ofWrite, count(lit(1)).as("n")).write().parquet(path);
    assertThat(ofWrite.getAsJava()).containsEntry("n", (long) ROWS);
    assertThat(spark.read().parquet(path).agg(expr("sum(id * 3 % 7)")).first().getLong(0))
        .isEqualTo(TOTAL);
  }

  public void aUdfFromAnUploadedClassRuns() {
    String file = Twice.class.getName().replace('.', '/') + ".class";
    spark.addArtifact(Path.of("target/test-classes", file).toAbsolutePath().toString(), file);
    var twice = udf(new Twice(), DataTypes.LongType);
    Dataset<Row> doubled = spark.range(ROWS).select(twice.apply(expr("id * 3 % 7")).as("v"));
    assertThat(doubled.agg(expr("sum(v)")).first().getLong(0)).isEqualTo(2 * TOTAL);
  }

  public void aCompressedPlanRunsInTheConnectionsMode() {
    SparkSession off = connect(";kindling=off");
    off.conf().set("spark.connect.session.planCompression.threshold", 100);
    long before = kernelRows();
    assertThat(off.sql(QUERY + " ".repeat(5000)).first().getLong(0)).isEqualTo(TOTAL);
    assertThat(kernelRows()).isEqualTo(before);
  }

  public void aPlanTooLargeToRouteRunsOnKernels() {
    long before = kernelRows();
    Dataset<Row> padded = spark.sql(QUERY).withColumn("pad", lit("x".repeat(2 << 20)));
    assertThat(padded.drop("pad").first().getLong(0)).isEqualTo(TOTAL);
    assertThat(kernelRows()).isGreaterThan(before);
  }

  /** Each step is two messages deep, and protobuf's own limit is 100. */
  public void aVeryDeepPlanRuns() {
    Dataset<Long> rows = spark.range(1000);
    for (int i = 0; i < 150; i++) {
      rows = rows.limit(1000 - i);
    }
    assertThat(rows.count()).isEqualTo(851);
  }

  public void anInterruptEndsAQueryThatRunsOnKernels() throws InterruptedException {
    SparkSession busy = connect("");
    // As many tasks as the server has cores, so the last query runs only if they have been stopped.
    Dataset<Row> rows = busy.range(0, 1L << 50, 1, 2).selectExpr("max(id * 3 % 7)");
    long before = kernelRows();
    var query = CompletableFuture.supplyAsync(rows::collectAsList);
    while (kernelRows() == before && !query.isDone()) {
      Thread.sleep(100);
    }
    assertThat(busy.interruptAll().size()).isEqualTo(1);
    assertThatThrownBy(query::join).hasMessageContaining("OPERATION_CANCELED");
    assertThat(kernelRows()).isGreaterThan(before);
    assertThat(total(busy)).isEqualTo(TOTAL);
  }

  private SparkSession connect(String options) {
    sessions.add(SparkSession.builder().remote(url + options).create());
    return sessions.getLast();
  }

  private static long total(SparkSession session) {
    return session.sql(QUERY).first().getLong(0);
  }

  private static String explain(SparkSession session) {
    return session.sql("EXPLAIN " + QUERY).first().getString(0);
  }

  private long kernelRows() {
    return spark.sql("SELECT name, value FROM kindling_stats()").collectAsList().stream()
        .filter(row -> List.of("rows_fused", "rows_primitives").contains(row.getString(0)))
        .mapToLong(row -> row.getLong(1))
        .sum();
  }

  static final class Twice implements UDF1<Long, Long> {
    private static final long serialVersionUID = 1;

    @Override
    public Long call(Long value) {
      return 2 * value;
    }
  }
}
