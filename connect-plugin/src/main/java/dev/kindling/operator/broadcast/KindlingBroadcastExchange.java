package dev.kindling.operator.broadcast;

import dev.kindling.bridge.RowWriter;
import dev.kindling.exec.KindlingExec;
import dev.kindling.exec.KindlingPlan;
import dev.kindling.expression.BatchProcessor;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.physical.BroadcastMode;
import org.apache.spark.sql.errors.QueryExecutionErrors;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec$;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.joins.HashedRelation;
import org.apache.spark.sql.execution.joins.HashedRelationBroadcastMode;
import org.apache.spark.sql.execution.joins.HashedRelationWithAllNullKeys$;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.map.BytesToBytesMap;
import org.apache.spark.util.SparkFatalException;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Tuple2;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;
import scala.concurrent.Promise;
import scala.math.BigInt;
import scala.util.control.NonFatal;

/**
 * Collects its child's batches and broadcasts them. Adaptive execution starts it before its
 * consumer is known, so it also gives Spark's own relation to whoever asks for that: a join that
 * stays in Spark, or dynamic partition pruning. It is public because Catalyst copies a node through
 * a public constructor.
 */
public final class KindlingBroadcastExchange extends BroadcastExchangeExec implements KindlingPlan {
  private static final long serialVersionUID = 1;

  // Spark's limits: for a relation of long keys or of plain rows, and for any other.
  private static final long MAX_ROWS = 512_000_000;
  private static final long MAX_ROWS_IN_MAP = (long) (BytesToBytesMap.MAX_CAPACITY / 1.5);

  /** Spark's hashed relation takes a page of this size at least, however few rows it has. */
  private static final long LEAST_RELATION_BYTES = 1 << 20;

  private final transient JoinKeys keys;
  private final transient Promise<Broadcast<Object>> completion = Promise.apply();
  private transient @Nullable Future<Broadcast<Object>> job;
  private transient volatile boolean oneTable;

  public KindlingBroadcastExchange(BroadcastMode mode, SparkPlan child, JoinKeys keys) {
    super(mode, child);
    this.keys = keys;
  }

  /** The exchange that a join's child stands for, or null if that is not one of these. */
  public static @Nullable KindlingBroadcastExchange behind(SparkPlan child) {
    return switch (child) {
      case KindlingBroadcastExchange exchange -> exchange;
      case BroadcastQueryStageExec stage -> behind(stage.plan());
      case ReusedExchangeExec reused -> behind((SparkPlan) reused.productElement(1));
      default -> null;
    };
  }

  /** What takes its place in a query that runs in one task, over another plan of its child. */
  public SparkPlan withinTask(SparkPlan child) {
    return new KindlingExec(new BuildSideOperator(mode(), keys), List.of(child));
  }

  public KeyedColumns columns() {
    return keys.columns();
  }

  /**
   * Waits for the broadcast. It holds {@link BroadcastRows#in rows}, unless it is for a null-aware
   * anti join and has a null key. Then it is Spark's marker of that, which adaptive execution looks
   * for in {@link #relationFuture}.
   */
  public Broadcast<Object> await() {
    prepare();
    return super.doExecuteBroadcast();
  }

  /**
   * Whether {@link #await} has given rows that {@link BroadcastRows#fitsOneTable fit one table}.
   */
  public boolean isOneTable() {
    return oneTable;
  }

  @Override
  public List<BatchProcessor> processors() {
    return keys.processors();
  }

  @Override
  public synchronized Future<Broadcast<Object>> relationFuture() {
    if (job == null) {
      job =
          SQLExecution.withThreadLocalCaptured(
              session(), BroadcastExchangeExec$.MODULE$.executionContext(), this::run);
    }
    return job;
  }

  @Override
  public scala.concurrent.Future<Broadcast<Object>> completionFuture() {
    return completion.future();
  }

  /** Adaptive execution multiplies this into a join's size, to choose what it broadcasts next. */
  @Override
  public Statistics runtimeStatistics() {
    Statistics own = super.runtimeStatistics();
    long bytes = own.sizeInBytes().longValue();
    return mode() instanceof HashedRelationBroadcastMode && bytes > 0
        ? own.copy(
            BigInt.apply(Math.max(bytes, LEAST_RELATION_BYTES)),
            own.rowCount(),
            own.attributeStats(),
            own.isRuntime())
        : own;
  }

  /** Spark's relation. {@link #executeBroadcast} calls this once, and keeps the result. */
  @Override
  @SuppressWarnings("unchecked")
  public <T> Broadcast<T> doExecuteBroadcast() {
    Broadcast<Object> own = await();
    try {
      BroadcastRows rows = BroadcastRows.in(own);
      return (Broadcast<T>) (rows != null ? forSpark(rows) : own);
    } catch (OutOfMemoryError e) {
      throw unchecked(notEnoughMemory(e));
    }
  }

  private Broadcast<Object> run() {
    try {
      Broadcast<Object> result = collectAndBroadcast();
      completion.trySuccess(result);
      return result;
    } catch (Throwable e) {
      // Scala's futures would lose a fatal error. Spark unwraps this one where it waits.
      Throwable cause = e instanceof OutOfMemoryError memory ? notEnoughMemory(memory) : e;
      Throwable failure =
          e instanceof OutOfMemoryError || !NonFatal.apply(e) ? new SparkFatalException(cause) : e;
      completion.tryFailure(failure);
      throw unchecked(failure);
    }
  }

  private Broadcast<Object> collectAndBroadcast() {
    SparkContext spark = sparkContext();
    spark.addJobTag(jobTag());
    spark.setInterruptOnCancel(true);
    long start = System.nanoTime();
    BroadcastRows rows = collectRows();
    longMetric("numOutputRows").add(rows.rows());
    if (rows.rows() >= maxRows()) {
      throw unchecked(
          QueryExecutionErrors.cannotBroadcastTableOverMaxTableRowsError(maxRows(), rows.rows()));
    }
    start = time("collectTime", start);
    Broadcast<Object> result;
    if (mode() instanceof HashedRelationBroadcastMode hashed
        && hashed.isNullAware()
        && rows.hasNullKey()) {
      result = spark.broadcast(HashedRelationWithAllNullKeys$.MODULE$, Scala.tag(Object.class));
    } else {
      longMetric("dataSize").add(rows.rowBytes());
      checkSize(rows.rowBytes());
      oneTable = rows.fitsOneTable();
      if (spark.isLocal() && oneTable) {
        // Other stages run meanwhile, whereas all the tasks of the join would wait for the first.
        var _ = rows.table();
      }
      start = time("buildTime", start);
      Broadcast<Object> local = spark.isLocal() ? LocalBroadcast.of(rows) : null;
      result =
          local != null
              ? local
              : spark.broadcastInternal(rows.toBytes(), true, Scala.tag(Object.class));
    }
    time("broadcastTime", start);
    SQLMetrics.postDriverMetricUpdates(
        spark, spark.getLocalProperty(SQLExecution.EXECUTION_ID_KEY()), metrics().values().toSeq());
    return result;
  }

  private BroadcastRows collectRows() {
    BatchProcessor processor = keys.processor();
    var collector =
        new CollectedPartition.Collector(
            columns(), processor == null ? null : processor.bind(sparkContext()));
    Object partitions =
        sparkContext().runJob(KindlingExec.batches(child()), collector, Scala.tag(byte[][].class));
    return new BroadcastRows(
        columns(), Stream.of((byte[][][]) partitions).map(CollectedPartition::fromBytes).toList());
  }

  private Broadcast<Object> forSpark(BroadcastRows rows) {
    BatchIterator keyed = rows.batches();
    BatchIterator own =
        () -> {
          Batch batch = keyed.next();
          return batch == null ? null : batch.columns(0, columns().width());
        };
    Iterator<InternalRow> copies =
        RowWriter.rows(own, KindlingExec.types(child())).map(InternalRow::copy);
    Object relation = mode().transform(copies, Option.apply(rows.rows()));
    if (relation instanceof HashedRelation hashed) {
      checkSize(hashed.estimatedSize());
    }
    return sparkContext().broadcastInternal(relation, true, Scala.tag(Object.class));
  }

  private long maxRows() {
    return mode() instanceof HashedRelationBroadcastMode hashed
            && !(hashed.key().size() == 1 && hashed.key().head().dataType() instanceof LongType)
        ? MAX_ROWS_IN_MAP
        : MAX_ROWS;
  }

  private void checkSize(long bytes) {
    long limit = conf().maxBroadcastTableSizeInBytes();
    if (bytes >= limit) {
      throw unchecked(
          QueryExecutionErrors.cannotBroadcastTableOverMaxTableBytesError(limit, bytes));
    }
  }

  /** Adds the time since {@code start} to a metric, and returns the time now. */
  private long time(String metric, long start) {
    long now = System.nanoTime();
    longMetric(metric).add(java.time.Duration.ofNanos(now - start).toMillis());
    return now;
  }

  private Throwable notEnoughMemory(OutOfMemoryError error) {
    List<TableIdentifier> tables = new ArrayList<>();
    for (SparkPlan leaf : Scala.list(child().collectLeaves())) {
      if (leaf instanceof FileSourceScanExec scan && scan.tableIdentifier().isDefined()) {
        tables.add(scan.tableIdentifier().get());
      }
    }
    return QueryExecutionErrors.notEnoughMemoryToBuildAndBroadcastTableError(
        error, Scala.seq(tables));
  }

  /** Throws any error as it is, as Scala does. */
  private static AssertionError unchecked(Throwable error) {
    Platform.throwException(error);
    return new AssertionError(error);
  }

  /**
   * Without transitions and the bounds of generated code. The plan that partition pruning has made
   * of the same rows differs in those, and must be found equal to be reused.
   */
  @Override
  public SparkPlan doCanonicalize() {
    SparkPlan bare =
        child().canonicalized().transformUp(Scala.rule(KindlingBroadcastExchange::unwrap));
    return new KindlingBroadcastExchange(mode().canonicalized(), bare, keys);
  }

  /** The child of a node that changes only the form of its rows, and otherwise the node. */
  static SparkPlan unwrap(SparkPlan plan) {
    return switch (plan) {
      case WholeStageCodegenExec _, InputAdapter _, ColumnarToRowExec _, RowToColumnarExec _ ->
          plan.children().head();
      default -> plan;
    };
  }

  @Override
  public BroadcastExchangeExec copy(BroadcastMode mode, SparkPlan child) {
    return new KindlingBroadcastExchange(mode, child, keys);
  }

  @Override
  public Seq<Object> otherCopyArgs() {
    return Scala.seq(List.of(keys));
  }

  /** Scala cannot find the names of a Java constructor's parameters. */
  @Override
  public scala.collection.immutable.List<Tuple2<String, org.json4s.JValue>> jsonFields() {
    return super.copy(mode(), child()).jsonFields();
  }

  /** Never Spark's own exchange: a join of Kindling's could not reuse that. */
  @Override
  public boolean canEqual(Object other) {
    return other instanceof KindlingBroadcastExchange;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof KindlingBroadcastExchange && super.equals(other);
  }

  @Override
  public int hashCode() {
    return super.hashCode();
  }
}
