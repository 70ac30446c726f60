package dev.kindling.warmup;

import dev.kindling.exec.LocalTask;
import dev.kindling.source.cache.PackedCacheSerializer;
import dev.kindling.spark.FilledCache;
import dev.kindling.spark.Scala;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.columnar.CachedBatch;
import org.apache.spark.sql.columnar.CachedBatchSerializer;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.columnar.InMemoryRelation$;
import org.apache.spark.sql.execution.command.RunnableCommand;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.storage.StorageLevel;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;

/**
 * Views of made-up rows in a private session: two cached tables and a Parquet file. They are made
 * with no job and no block, since listeners would hear of those.
 */
final class SampleTables implements AutoCloseable {
  /** {@code history} claims to be large, so that its queries are planned in stages. */
  static final List<String> NAMES = List.of("history", "files", "recent");

  private static final int ROWS = 40_000;
  private static final long MANY_ROWS = 100_000_000;
  private static final StructType SCHEMA =
      StructType.fromDDL(
          "id bigint, day date, seen timestamp, kind string, note string, quantity int,"
              + " price decimal(12, 2), score double");

  private final SparkSession session;
  private final File folder;

  SampleTables(SparkSession session, Runnable awaitIdle) throws IOException {
    this.session = session;
    // Spark deletes it when the JVM ends, if that comes first.
    folder = Utils.createTempDir(Utils.getLocalDir(session.sparkContext().conf()), "kindling");
    List<InternalRow> rows = rows();
    LogicalPlan files = parquet(rows).queryExecution().analyzed();
    awaitIdle.run();
    view("files", files);
    awaitIdle.run();
    view("recent", cached(files, rows, ROWS));
    view("history", cached(files, rows, MANY_ROWS));
  }

  /** Some columns have nulls, and some too many values for a dictionary. */
  private static List<InternalRow> rows() {
    SplittableRandom random = new SplittableRandom(1);
    List<InternalRow> rows = new ArrayList<>();
    for (long id = 0; id < ROWS; id++) {
      int day = 19_000 + random.nextInt(1_500);
      @Nullable Object[] values = {
        id,
        id % 29 == 0 && id > ROWS / 2 ? null : day,
        TimeUnit.DAYS.toMicros(day) + random.nextInt(Integer.MAX_VALUE),
        UTF8String.fromString(Character.toString('a' + random.nextInt(5))),
        id % 7 == 0 ? null : UTF8String.fromString("note " + random.nextInt()),
        1 + random.nextInt(50),
        Decimal.apply(random.nextInt(id < ROWS / 2 ? 200 : 200_000), 12, 2),
        random.nextDouble()
      };
      rows.add(new GenericInternalRow(values));
    }
    return rows;
  }

  private Dataset<Row> parquet(List<InternalRow> rows) throws IOException {
    // None of the server's Hadoop settings, which may ask for encryption keys.
    Job job = Job.getInstance(new Configuration());
    // A file system that is made without them must not be the one that Hadoop keeps for all.
    job.getConfiguration().setBoolean("fs.file.impl.disable.cache", true);
    var writers = new ParquetFileFormat().prepareWrite(session, job, Scala.map(Map.of()), SCHEMA);
    var task = new TaskAttemptContextImpl(job.getConfiguration(), new TaskAttemptID());
    String path = new File(folder, "rows.parquet").toURI().toString();
    OutputWriter writer = writers.newInstance(path, SCHEMA, task);
    try {
      rows.forEach(writer::write);
    } finally {
      writer.close();
    }
    // With a schema, Spark runs no job to find one.
    return session.read().schema(SCHEMA).parquet(path);
  }

  private LogicalPlan cached(LogicalPlan source, List<InternalRow> rows, long claimedRows) {
    QueryExecution query = session.sessionState().executePlan(source, CommandExecutionMode.SKIP());
    SparkPlan plan = query.sparkPlan();
    SparkContext spark = session.sparkContext();
    CachedBatchSerializer serializer = new Serializer();
    RDD<CachedBatch> encoded =
        serializer.convertInternalRowToCachedBatch(
            spark.parallelize(Scala.seq(rows), 1, Scala.tag(InternalRow.class)),
            plan.output(),
            StorageLevel.NONE(),
            session.sessionState().conf());
    Seq<CachedBatch> batches = LocalTask.run(spark, encoded, Iterator::toList);
    // In one partition, Spark would plan no exchange.
    RDD<CachedBatch> stored = spark.parallelize(batches, 2, Scala.tag(CachedBatch.class));
    return InMemoryRelation$.MODULE$.apply(
        plan.output(),
        FilledCache.of(serializer, plan, source, stored, claimedRows),
        Scala.seq(List.of()),
        query.optimizedPlan().stats());
  }

  /** Runs the command itself: through a Dataset it would be an execution in the SQL tab. */
  private void view(String name, LogicalPlan table) {
    String stored = name + "_rows";
    session
        .sessionState()
        .conf()
        .setConfString(SQLConf.STORE_ANALYZED_PLAN_FOR_VIEW().key(), "true");
    run(
        parse("CREATE TEMP VIEW " + stored + " AS SELECT 1")
            .withNewChildren(Scala.seq(List.of(table))));
    session.sessionState().conf().unsetConf(SQLConf.STORE_ANALYZED_PLAN_FOR_VIEW().key());
    // Like a user's, this view is parsed and analysed for each query.
    run(parse("CREATE TEMP VIEW " + name + " AS SELECT * FROM " + stored));
  }

  private LogicalPlan parse(String sql) {
    try {
      return session.sessionState().sqlParser().parsePlan(sql);
    } catch (ParseException e) {
      throw new IllegalStateException(e);
    }
  }

  private void run(LogicalPlan command) {
    LogicalPlan analyzed = session.sessionState().analyzer().execute(command);
    var _ = ((RunnableCommand) analyzed).run(session);
  }

  @Override
  public void close() {
    Utils.deleteRecursively(folder);
  }

  private static final class Serializer extends PackedCacheSerializer {
    private static final long serialVersionUID = 1;
  }
}
