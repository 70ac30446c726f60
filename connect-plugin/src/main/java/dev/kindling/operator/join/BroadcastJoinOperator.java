package dev.kindling.operator.join;

import dev.kindling.exec.Execution;
import dev.kindling.exec.KindlingExec;
import dev.kindling.exec.Operator;
import dev.kindling.exec.Tasks;
import dev.kindling.expression.BatchProcessor;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.operator.broadcast.BroadcastRows;
import dev.kindling.operator.broadcast.BuildSideOperator;
import dev.kindling.operator.broadcast.JoinKeys;
import dev.kindling.operator.broadcast.KeyedColumns;
import dev.kindling.operator.broadcast.KindlingBroadcastExchange;
import dev.kindling.operator.broadcast.PruningBroadcasts;
import dev.kindling.plan.Decision;
import dev.kindling.plan.RuleContext;
import dev.kindling.spark.Catalyst;
import dev.kindling.spark.Scala;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.spark.SparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** A hash join or a nested-loop join whose table is broadcast. A nested loop has no keys. */
final class BroadcastJoinOperator implements Operator {
  /** Spark's probe follows two pointers to a row, and branches on each. */
  private static final int GAIN = 15;

  private final SparkPlan spark;
  private final Side build;
  private final JoinPlan plan;
  private final KeyFilterPushdown.@Nullable Candidate ownFilter;

  private BroadcastJoinOperator(
      SparkPlan spark, Side build, JoinPlan plan, KeyFilterPushdown.@Nullable Candidate ownFilter) {
    this.spark = spark;
    this.build = build;
    this.plan = plan;
    this.ownFilter = ownFilter;
  }

  static Decision plan(BaseJoinExec join, Side build, RuleContext context) {
    SparkPlan broadcast = context.input(build.index());
    KindlingBroadcastExchange exchange = KindlingBroadcastExchange.behind(broadcast);
    if (exchange == null) {
      String obstacle = JoinKeys.obstacle(JoinPlan.keys(join, build));
      return Decision.decline(obstacle != null ? obstacle : "its broadcast stays in Spark");
    }
    SparkPlan streamed = context.input(build.other().index());
    if (broadcast instanceof KindlingBroadcastExchange) {
      streamed = PruningBroadcasts.share(streamed, exchange);
    }
    var operator =
        new BroadcastJoinOperator(
            (SparkPlan) join,
            build,
            new JoinPlan(join, context, side -> side == build ? exchange.columns() : null),
            join instanceof BroadcastHashJoinExec hash
                ? KeyFilterPushdown.of(hash, Scala.list(streamed.output()), broadcast)
                : null);
    List<SparkPlan> children =
        build.pick(List.of(broadcast, streamed), List.of(streamed, broadcast));
    return Decision.accept(new KindlingExec(operator, children), GAIN);
  }

  @Override
  public String name() {
    return spark instanceof BroadcastHashJoinExec
        ? "KindlingBroadcastHashJoin"
        : "KindlingBroadcastNestedLoopJoin";
  }

  @Override
  public SparkPlan asSpark(List<SparkPlan> children) {
    return Catalyst.withChildren(spark, children);
  }

  @Override
  public List<BatchProcessor> processors() {
    return plan.processors();
  }

  @Override
  public Map<String, SQLMetric> metrics(SparkContext context) {
    return JoinPlan.metrics(context);
  }

  @Override
  public RDD<Batch> execute(Execution execution) {
    if (execution.child(build.index()) instanceof KindlingExec own
        && own.operator() instanceof BuildSideOperator side) {
      return withinTask(side.columns(), execution);
    }
    // Reuse may have put another exchange in the place of the one that was planned.
    var exchange =
        Objects.requireNonNull(KindlingBroadcastExchange.behind(execution.child(build.index())));
    RDD<Batch> streamed = execution.input(build.other().index());
    Broadcast<Object> broadcast = exchange.await();
    JoinSpec spec = plan.bind(execution);
    JoinKind kind = spec.kind();
    if (kind.streams(build.other())) {
      return Tasks.map(streamed, task(spec, broadcast, execution));
    }
    if (!exchange.isOneTable() && streamed.getNumPartitions() > 0) {
      // A task that has every streamed row can join it in pieces, and needs nobody else's marks.
      RDD<Batch> whole = streamed.coalesce(1, false, Option.empty(), null);
      return Tasks.map(whole, task(spec, broadcast, execution));
    }
    RDD<Batch> alone = MarkedBroadcast.rows(spec, build, broadcast, streamed);
    if (!kind.givesPairs()) {
      return alone;
    }
    JoinKind rest = kind == JoinKind.FULL_OUTER ? JoinKind.outerOn(build.other()) : JoinKind.INNER;
    return Tasks.map(streamed, task(spec.as(rest), broadcast, execution)).union(alone);
  }

  private RDD<Batch> withinTask(KeyedColumns columns, Execution execution) {
    JoinSpec spec = plan.bind(execution);
    RDD<Batch> streamed = execution.input(build.other().index());
    return PartitionPairs.zip(
        spec.kind().streams(build.other()) ? streamed : Tasks.concatenate(streamed),
        execution.input(build.index()),
        new WithOwnRows(join(spec, execution), columns));
  }

  private Tasks.Stage task(JoinSpec spec, Broadcast<Object> broadcast, Execution execution) {
    return new WithBroadcast(join(spec, execution), broadcast);
  }

  private record WithBroadcast(Task task, Broadcast<Object> broadcast) implements Tasks.Stage {
    @Override
    public BatchIterator open(BatchIterator input) {
      return task.open(input, () -> BroadcastRows.in(broadcast));
    }
  }

  /** Each task has its own copy, and reads the build side for the first partition that it joins. */
  private static final class WithOwnRows implements Tasks.Zip {
    private static final long serialVersionUID = 1;

    private final Task task;
    private final KeyedColumns columns;
    private transient @Nullable BroadcastRows rows;

    WithOwnRows(Task task, KeyedColumns columns) {
      this.task = task;
      this.columns = columns;
    }

    @Override
    public BatchIterator open(BatchIterator streamed, BatchIterator built) {
      return task.open(streamed, () -> rowsOf(built));
    }

    private @Nullable BroadcastRows rowsOf(BatchIterator built) {
      if (rows == null) {
        rows = BroadcastRows.read(columns, built);
      }
      return task.nullAware() && rows.hasNullKey() ? null : rows;
    }
  }

  private Task join(JoinSpec spec, Execution execution) {
    return new Task(
        spec,
        build,
        plan.bind(execution, build.other()),
        ownFilter == null ? null : ownFilter.bind(),
        spark instanceof BroadcastHashJoinExec hash && hash.isNullAwareAntiJoin(),
        plan.coalesces(),
        execution.metric(JoinPlan.SPLITS));
  }

  private record Task(
      JoinSpec spec,
      Side build,
      JoinPlan.Input streamed,
      KeyFilters.@Nullable Source ownFilter,
      boolean nullAware,
      boolean coalesces,
      SQLMetric splits)
      implements Serializable {
    /** {@code rows} gives null for a null-aware anti join whose build side has a null key. */
    BatchIterator open(BatchIterator input, Supplier<@Nullable BroadcastRows> rows) {
      BatchIterator output =
          Batches.deferred(() -> join(streamed.filtered(input, ownFilter), rows.get()));
      return coalesces ? output.coalesced() : output;
    }

    private BatchIterator join(BatchIterator input, @Nullable BroadcastRows rows) {
      if (rows == null) {
        // NOT IN a list that has a null is true of no row.
        return Batches.discard(input);
      }
      BatchIterator trivial = rows.rows() == 0 ? spec.withEmpty(build, input) : null;
      if (trivial != null) {
        return trivial;
      }
      BatchIterator keyed = streamed.withKeys(input);
      if (nullAware) {
        keyed = Batches.map(keyed, this::withoutNullKeys);
      }
      if (rows.fitsOneTable()) {
        return spec.probe(rows.table(), build, keyed);
      }
      SpillingJoin join = new SpillingJoin(spec, splits);
      return join.join(build, join.store(build, rows.batches()), keyed, true);
    }

    private Batch withoutNullKeys(Batch batch) {
      long[] valid = spec.left().keys(batch).column(0).validity();
      if (valid == null) {
        return batch;
      }
      long[] kept = new long[Bits.words(batch.size())];
      Bits.setFirst(kept, batch.size());
      Arrays.setAll(kept, word -> kept[word] & valid[word]);
      return batch.select(Selection.of(kept));
    }
  }
}
