package dev.kindling.plan;

import dev.kindling.exec.KindlingExec;
import dev.kindling.exec.KindlingProject;
import dev.kindling.exec.KindlingRange;
import dev.kindling.support.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.jspecify.annotations.Nullable;

/** Walks a plan, and offers its filters, projections and scan-side aggregates to kernels. */
final class Planner {
  private static final String ROWS = "its input comes in rows, from ";

  private final Policy policy;

  Planner(Policy policy) {
    this.policy = policy;
  }

  SparkPlan rewrite(SparkPlan plan) {
    SparkPlan rewritten = visit(plan, Parent.ROOT).rows();
    Links.extendToSources(rewritten);
    return rewritten;
  }

  private Planned visit(SparkPlan plan, Parent parent) {
    if (plan instanceof KindlingProject own) {
      // Adaptive execution may since have put a broadcast join above it.
      return own.raisingOutputs().stream().allMatch(parent.eager())
          ? new Planned(own, Feed.of(own, 0))
          : visit(undo(own), parent);
    }
    if (plan instanceof KindlingExec) {
      return new Planned(plan, null);
    }
    if (plan.children().isEmpty()) {
      return new Planned(plan, Feed.ofLeaf(plan));
    }
    Parent below = parent.below(plan);
    List<Planned> children =
        Scala.list(plan.children()).stream().map(child -> visit(child, below)).toList();
    SparkPlan kept = plan.withNewChildren(Scala.seq(children.stream().map(Planned::rows).toList()));
    return Decline.isMarked(kept)
        ? new Planned(kept, null)
        : offer(kept, children.getFirst().feed(), parent);
  }

  private Planned offer(SparkPlan plan, @Nullable Feed feed, Parent parent) {
    return switch (plan) {
      case FilterExec filter ->
          feed == null
              ? overRows(plan, List.of(filter.condition()))
              : Filters.plan(filter, feed, parent, policy);
      case ProjectExec project ->
          feed == null
              ? overRows(plan, Projections.computing(project))
              : Projections.plan(project, feed, parent, policy);
      case BaseAggregateExec aggregate when Aggregates.isScanSide(aggregate) -> {
        if (!(aggregate instanceof HashAggregateExec hash)) {
          yield Planned.declined(
              plan,
              Decline.all(Aggregates.computing(aggregate), "no kernel for a " + plan.nodeName()));
        }
        yield feed == null
            ? overRows(plan, Aggregates.computing(aggregate))
            : Aggregates.plan(hash, feed, policy);
      }
      default -> new Planned(plan, null);
    };
  }

  private static Planned overRows(SparkPlan plan, List<Expression> computing) {
    SparkPlan source = plan.children().head();
    while (source instanceof ProjectExec project && Projections.computing(project).isEmpty()) {
      source = project.child();
    }
    return Planned.declined(plan, Decline.all(computing, ROWS + source.nodeName().strip()));
  }

  /** Spark's own operators again, down to the source. */
  private static SparkPlan undo(SparkPlan plan) {
    return switch (plan) {
      case KindlingRange range -> Links.copy(plan, range.asSpark());
      case KindlingExec own -> {
        SparkPlan top =
            ((KindlingExec) own.withNewChildren(Scala.seq(List.of(undo(own.child()))))).asSpark();
        if (top.children().head() instanceof FilterExec filter) {
          Links.copy(own, filter);
        }
        yield Links.copy(own, top);
      }
      default -> plan;
    };
  }
}
