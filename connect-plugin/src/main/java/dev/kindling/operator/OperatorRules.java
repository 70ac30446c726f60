package dev.kindling.operator;

import dev.kindling.operator.aggregate.AggregateRule;
import dev.kindling.operator.broadcast.BroadcastRule;
import dev.kindling.operator.exchange.ShuffleExchangeRule;
import dev.kindling.operator.expand.ExpandRule;
import dev.kindling.operator.generate.GenerateRule;
import dev.kindling.operator.join.BroadcastHashJoinRule;
import dev.kindling.operator.join.CartesianProductRule;
import dev.kindling.operator.join.NestedLoopJoinRule;
import dev.kindling.operator.join.ShuffledHashJoinRule;
import dev.kindling.operator.join.SortMergeJoinRule;
import dev.kindling.operator.limit.GlobalLimitRule;
import dev.kindling.operator.limit.LocalLimitRule;
import dev.kindling.operator.limit.TopNRule;
import dev.kindling.operator.project.FilterRule;
import dev.kindling.operator.project.ProjectRule;
import dev.kindling.operator.sort.SortRule;
import dev.kindling.operator.union.CoalesceRule;
import dev.kindling.operator.union.UnionRule;
import dev.kindling.operator.window.GroupLimitRule;
import dev.kindling.operator.window.WindowRule;
import dev.kindling.operator.write.WriteRule;
import dev.kindling.plan.QueryPlanner;
import dev.kindling.source.range.RangeRule;
import dev.kindling.source.text.TextScanRule;
import java.util.List;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.aggregate.ObjectHashAggregateExec;
import org.apache.spark.sql.execution.aggregate.SortAggregateExec;

/** The registry: one line for each of Spark's operators that Kindling can run. */
public final class OperatorRules {
  /** The planner that has them all. */
  public static final QueryPlanner PLANNER =
      new QueryPlanner(
          List.of(
              // The first whose target matches is asked.
              new RangeRule(),
              new TextScanRule(),
              new FilterRule(),
              new ShuffleExchangeRule(),
              new SortRule(),
              new LocalLimitRule(),
              new GlobalLimitRule(),
              new TopNRule(),
              new WindowRule(),
              new GroupLimitRule(),
              new ProjectRule(),
              new AggregateRule<>(HashAggregateExec.class),
              new AggregateRule<>(ObjectHashAggregateExec.class),
              new AggregateRule<>(SortAggregateExec.class),
              new ExpandRule(),
              new GenerateRule(),
              new UnionRule(),
              new CoalesceRule(),
              new WriteRule(),
              new BroadcastRule(),
              new BroadcastHashJoinRule(),
              new NestedLoopJoinRule(),
              new ShuffledHashJoinRule(),
              new SortMergeJoinRule(),
              new CartesianProductRule()));

  private OperatorRules() {}
}
