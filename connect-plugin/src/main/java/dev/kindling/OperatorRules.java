package dev.kindling;

import dev.kindling.operator.exchange.ShuffleExchangeRule;
import dev.kindling.operator.project.FilterRule;
import dev.kindling.operator.project.ProjectRule;
import dev.kindling.plan.QueryPlanner;
import dev.kindling.source.range.RangeRule;
import java.util.List;

/** The registry: one line for each of Spark's operators that Kindling can run. */
public final class OperatorRules {
  /** The planner that has them all. */
  public static final QueryPlanner PLANNER =
      new QueryPlanner(
          List.of(
              // The first whose target matches is asked.
              new RangeRule(), new FilterRule(), new ShuffleExchangeRule(), new ProjectRule()));

  private OperatorRules() {}
}
