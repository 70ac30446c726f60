package dev.kindling.operator.join;

import dev.kindling.exec.Execution;
import dev.kindling.expression.BatchProcessor;
import dev.kindling.expression.BoundProcessor;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.operator.broadcast.JoinKeys;
import dev.kindling.operator.broadcast.KeyedColumns;
import dev.kindling.plan.RuleContext;
import dev.kindling.spark.Scala;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.HashJoin;
import org.apache.spark.sql.execution.joins.HashJoin$;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * What all of Kindling's joins have on the driver: keys, a condition, and filters from the joins
 * above.
 */
final class JoinPlan {
  static final String SPLITS = "numSplits";
  static final String FILTERED = "numFilteredRows";

  private final JoinKind kind;
  private final Map<Side, JoinKeys> keys = new EnumMap<>(Side.class);
  private final Map<Side, List<KeyFilterPushdown.Candidate>> filters = new EnumMap<>(Side.class);
  private final @Nullable BatchProcessor condition;
  private final boolean coalesces;

  /** One input, for tasks. */
  record Input(@Nullable BoundProcessor keys, List<KeyFilters.Source> filters, SQLMetric dropped)
      implements Serializable {

    /** See {@link KeyFilters#apply}. */
    BatchIterator filtered(BatchIterator rows, KeyFilters.@Nullable Source own) {
      return KeyFilters.apply(filters, own, dropped, rows);
    }

    BatchIterator withKeys(BatchIterator rows) {
      return keys == null ? rows : keys.project(rows);
    }
  }

  /** {@code broadcast} gives the columns of a side that comes with its keys, or else null. */
  JoinPlan(
      BaseJoinExec join, RuleContext context, Function<Side, @Nullable KeyedColumns> broadcast) {
    kind = JoinKind.of(join.joinType());
    List<SparkPlan> ancestors = context.ancestors();
    List<Attribute> both = new ArrayList<>();
    for (Side side : Side.values()) {
      List<Attribute> input = Scala.list(side.pick(join.left(), join.right()).output());
      both.addAll(input);
      KeyedColumns ready = broadcast.apply(side);
      keys.put(
          side,
          ready != null
              ? new JoinKeys(ready, null)
              : JoinKeys.of(List.copyOf(input), keys(join, side), context));
      filters.put(side, ready != null ? List.of() : KeyFilterPushdown.above(join, side, ancestors));
    }
    condition = join.condition().isEmpty() ? null : context.condition(both, join.condition().get());
    coalesces = context.mayCoalesce();
  }

  /** As Spark evaluates them: a hash join packs narrow integers into one long. */
  static List<Expression> keys(BaseJoinExec join, Side side) {
    Seq<Expression> keys = side.pick(join.leftKeys(), join.rightKeys());
    return List.copyOf(
        Scala.list(join instanceof HashJoin ? HashJoin$.MODULE$.rewriteKeyExpr(keys) : keys));
  }

  JoinKind kind() {
    return kind;
  }

  /** Whether small output batches may be joined. */
  boolean coalesces() {
    return coalesces;
  }

  List<BatchProcessor> processors() {
    return Stream.concat(
            keys.values().stream().flatMap(side -> side.processors().stream()),
            Stream.ofNullable(condition))
        .toList();
  }

  static Map<String, SQLMetric> metrics(SparkContext spark) {
    return Map.of(
        SPLITS, SQLMetrics.createMetric(spark, "build sides split on disk"),
        FILTERED, SQLMetrics.createMetric(spark, "input rows dropped for later joins"));
  }

  JoinSpec bind(Execution execution) {
    return new JoinSpec(
        kind,
        keys(Side.LEFT).columns(),
        keys(Side.RIGHT).columns(),
        condition == null ? null : execution.bind(condition),
        null);
  }

  Input bind(Execution execution, Side side) {
    BatchProcessor processor = keys(side).processor();
    return new Input(
        processor == null ? null : execution.bind(processor),
        filters.getOrDefault(side, List.of()).stream()
            .flatMap(candidate -> Stream.ofNullable(candidate.bind()))
            .toList(),
        execution.metric(FILTERED));
  }

  private JoinKeys keys(Side side) {
    return Objects.requireNonNull(keys.get(side));
  }
}
