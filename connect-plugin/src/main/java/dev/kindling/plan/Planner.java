package dev.kindling.plan;

import dev.kindling.bridge.ValueTypes;
import dev.kindling.exec.KindlingExec;
import dev.kindling.exec.KindlingPlan;
import dev.kindling.exec.Transitions;
import dev.kindling.expression.CostModel;
import dev.kindling.expression.Fallback;
import dev.kindling.kernels.Warnings;
import dev.kindling.spark.Catalyst;
import dev.kindling.spark.Differences;
import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.DataSourceScanExec;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.datasources.WriteFilesExecBase;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeLike;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/**
 * Plans a tree of Spark's operators, bottom up. Each subtree is planned twice, for a parent that
 * stays in Spark and for one that is Kindling's, each time with the transitions that gain the most.
 * So one operator that is declined costs the others no more than two transitions.
 */
final class Planner {
  /** A plan, and what it saves against Spark's own, in nanoseconds a row. */
  private record Candidate(SparkPlan plan, int gain) {}

  /**
   * A subtree, planned both ways.
   *
   * @param forSpark gives its rows in the form that the subtree gave them
   * @param columns gives them in columns without a transition at its top, if there is such a plan
   */
  private record Planned(Candidate forSpark, @Nullable Candidate columns, RowLimits rows) {}

  /**
   * What stands in the way of turning a subtree's rows into columns.
   *
   * @param putsOffError see {@link DeferredEvaluation#mayPutOffError}
   * @param whyRowsOnly null if nothing does
   */
  private record RowLimits(boolean putsOffError, @Nullable String whyRowsOnly) {}

  private final List<OperatorRule<?>> rules;
  private final SQLConf conf;

  /** Whether to take what would be no faster. */
  private final boolean anyCost;

  Planner(List<OperatorRule<?>> rules, SQLConf conf, boolean anyCost) {
    this.rules = rules;
    this.conf = conf;
    this.anyCost = anyCost;
  }

  /** The plan has Spark's transitions in it already. */
  SparkPlan rewrite(SparkPlan plan) {
    SparkPlan scan = plan instanceof ColumnarToRowExec transition ? transition.child() : plan;
    if (givesVectors(scan)) {
      // Through Kindling's transition, a whole table reaches a Connect client in columns.
      return Transitions.toRows(scan);
    }
    Planned planned = visit(plan, Position.ROOT);
    // An adaptive stage must keep an exchange at its root. Kindling's can give rows too.
    return plan instanceof Exchange
            && planned.columns() != null
            && gains(planned.columns(), planned.forSpark(), plan)
        ? planned.columns().plan()
        : planned.forSpark().plan();
  }

  /** Whether it is a scan whose columns Kindling reads, and so need no conversion. */
  private static boolean givesVectors(SparkPlan plan) {
    return Operators.isScan(plan)
        && plan.supportsColumnar()
        && plan.output().forall(column -> ValueTypes.supports(column.dataType()))
        && (RowOnlyOperators.isKindlingSource(plan)
            || (plan instanceof FileSourceScanExec scan
                && scan.relation().fileFormat() instanceof ParquetFileFormat));
  }

  private boolean gains(Candidate columns, Candidate forSpark, SparkPlan node) {
    return anyCost || node instanceof BroadcastExchangeLike || columns.gain() >= forSpark.gain();
  }

  private Planned visit(SparkPlan node, Position position) {
    if (node.children().isEmpty()
        || node instanceof AQEShuffleReadExec
        || node instanceof KindlingPlan) {
      return source(node, position);
    }
    Position below = node instanceof ColumnarToRowExec ? position : position.below(node, conf);
    List<Planned> children =
        Scala.list(node.children()).stream().map(child -> visit(child, below)).toList();
    Candidate kept =
        new Candidate(
            Catalyst.withChildren(
                node, children.stream().map(child -> child.forSpark().plan()).toList()),
            children.stream().mapToInt(child -> child.forSpark().gain()).sum());
    if (node instanceof ColumnarToRowExec || node instanceof RowToColumnarExec) {
      Planned child = children.getFirst();
      Candidate best =
          node instanceof ColumnarToRowExec ? inRows(child.columns(), kept, position) : null;
      return new Planned(best == null ? kept : best, child.columns(), child.rows());
    }
    boolean putsOffError =
        DeferredEvaluation.mayPutOffError(
            node,
            position.eager(),
            children.stream().anyMatch(child -> child.rows().putsOffError()),
            conf);
    RowLimits limits =
        new RowLimits(putsOffError, RowOnlyOperators.whyRowsOnly(node, position, putsOffError));
    return Operators.isPlumbing(node) && ruleFor(node) == null
        ? new Planned(kept, null, limits)
        : offer(node, position, children, kept, limits);
  }

  private Planned source(SparkPlan node, Position position) {
    Candidate asItIs = new Candidate(node, 0);
    if (node.supportsColumnar() || node instanceof BroadcastQueryStageExec) {
      return new Planned(asItIs, asItIs, new RowLimits(false, null));
    }
    RowLimits limits = new RowLimits(false, RowOnlyOperators.whyRowsOnly(node, position, false));
    return ruleFor(node) == null
        ? new Planned(asItIs, null, limits)
        : offer(node, position, List.of(), asItIs, limits);
  }

  private Planned offer(
      SparkPlan node, Position position, List<Planned> children, Candidate kept, RowLimits limits) {
    OperatorRule<?> rule = ruleFor(node);
    String obstacle = rule == null ? Reasons.noRuleFor(node) : Reasons.obstacleIn(node);
    if (obstacle == null) {
      obstacle = Differences.obstacleIn(node, conf);
    }
    if (obstacle == null && !anyCost) {
      obstacle = EarlyExit.obstacleAt(node, position);
    }
    List<Candidate> inputs = new ArrayList<>();
    for (Planned child : children) {
      Candidate input = inColumns(child);
      if (input != null) {
        inputs.add(input);
      } else if (obstacle == null) {
        obstacle = child.rows().whyRowsOnly();
      }
    }
    if (rule == null || obstacle != null) {
      return new Planned(declined(node, kept, Objects.requireNonNull(obstacle)), null, limits);
    }
    RuleContext context =
        new RuleContext(node, position, inputs.stream().map(Candidate::plan).toList(), conf);
    return switch (apply(rule, node, context)) {
      case Decision.Declined(String reason) ->
          new Planned(declined(node, kept, reason), null, limits);
      case Decision.Accepted(SparkPlan plan, int gain) -> {
        plan.copyTagsFrom(node);
        Candidate columns =
            new Candidate(
                plan, gain + context.gain() + inputs.stream().mapToInt(Candidate::gain).sum());
        if (!anyCost && foldsSparksRows(node, inputs) && columns.gain() < kept.gain()) {
          // What the operators above gain on its one row cannot pay for a loss on all the others.
          yield new Planned(notWorthIt(node, kept, context), null, limits);
        }
        // Spark's parent of such an operator reads columns or a broadcast, and may count on its
        // class.
        boolean replaceable = !(node instanceof BroadcastExchangeLike) && !node.supportsColumnar();
        Candidate best = replaceable ? inRows(columns, kept, position) : null;
        yield new Planned(best != null ? best : notWorthIt(node, kept, context), columns, limits);
      }
    };
  }

  /** Whether it is the first step of an aggregate without keys, of rows that Spark computes. */
  private static boolean foldsSparksRows(SparkPlan node, List<Candidate> inputs) {
    return node instanceof HashAggregateExec aggregate
        && aggregate.groupingExpressions().isEmpty()
        && aggregate.requiredChildDistributionExpressions().isEmpty()
        && Transitions.isToBatches(inputs.getFirst().plan())
        && (!aggregate.child().children().isEmpty()
            || aggregate.child() instanceof DataSourceScanExec);
  }

  private <T extends SparkPlan> Decision apply(
      OperatorRule<T> rule, SparkPlan node, RuleContext context) {
    try {
      return rule.plan(rule.target().cast(node), context);
    } catch (RuntimeException | LinkageError e) {
      if (anyCost) {
        throw e;
      }
      Warnings.once("Kindling could not plan an operator; Spark runs it", e);
      return Decision.decline("planning it failed: " + e);
    }
  }

  private @Nullable OperatorRule<?> ruleFor(SparkPlan node) {
    for (OperatorRule<?> rule : rules) {
      if (rule.target().isInstance(node)) {
        return rule;
      }
    }
    return null;
  }

  /** The best way to have a subtree in columns, or null if there is none. */
  private @Nullable Candidate inColumns(Planned planned) {
    SparkPlan rows = planned.forSpark().plan();
    Candidate columns = planned.columns();
    if (rows instanceof BroadcastExchangeLike || rows instanceof BroadcastQueryStageExec) {
      return columns != null ? columns : planned.forSpark();
    }
    if (rows.supportsColumnar() && columns == null) {
      return planned.forSpark();
    }
    int gain = planned.forSpark().gain() - CostModel.toColumns(rows.output().size());
    if (planned.rows().whyRowsOnly() != null
        || (columns != null && (anyCost || columns.gain() >= gain || rows.supportsColumnar()))) {
      return columns;
    }
    return new Candidate(Transitions.toBatches(rows), gain);
  }

  /** The columns as rows, or null if Spark's own operator does as well. */
  private @Nullable Candidate inRows(
      @Nullable Candidate columns, Candidate kept, Position position) {
    if (columns == null) {
      return null;
    }
    SparkPlan plan = columns.plan();
    if (plan instanceof WriteFilesExecBase) {
      // It gives no rows, so it needs no transition.
      return anyCost || columns.gain() >= kept.gain() ? columns : null;
    }
    boolean generated = position.feedsGeneratedCode(conf);
    if (!(plan instanceof KindlingPlan) && !(kept.plan() instanceof FileSourceScanExec)) {
      return generated || !Operators.readsKindlingShuffle(plan)
          ? null
          : new Candidate(Transitions.toRows(plan), 0);
    }
    if (plan instanceof KindlingExec own && own.operator().isPlumbing()) {
      return null;
    }
    // Kindling writes rows out as fast as generated code does, but that needs none within its
    // stage.
    int gain = columns.gain() - (generated ? CostModel.toRows(plan.output().size()) : 0);
    return anyCost || gain >= kept.gain()
        ? new Candidate(generated ? new ColumnarToRowExec(plan) : Transitions.toRows(plan), gain)
        : null;
  }

  private static Candidate declined(SparkPlan node, Candidate kept, String reason) {
    return marked(node, kept, List.of(new Fallback(null, reason, RequireMode.covers(node))));
  }

  private static Candidate notWorthIt(SparkPlan node, Candidate kept, RuleContext context) {
    List<Fallback> fallbacks = context.fallbacks();
    return fallbacks.isEmpty()
        ? declined(node, kept, Reasons.notWorthIt(kept.plan()))
        : marked(node, kept, fallbacks);
  }

  /** The reasons go on a copy: adaptive execution still holds the node, and plans with it again. */
  @SuppressWarnings("ReferenceEquality")
  private static Candidate marked(SparkPlan node, Candidate kept, List<Fallback> fallbacks) {
    SparkPlan plan = kept.plan();
    if (node.children().isEmpty()) {
      if (node instanceof FileSourceScanExec) {
        // Its reason depends on nothing around it, and a copy would have other metrics.
        Reasons.mark(node, fallbacks);
      }
      return kept;
    }
    if (plan == node) {
      plan = node.withNewChildrenInternal(node.children().toIndexedSeq());
      plan.copyTagsFrom(node);
    }
    Reasons.mark(plan, fallbacks);
    return new Candidate(plan, kept.gain());
  }
}
