package dev.kindling.plan;

import dev.kindling.expression.Conjuncts;
import dev.kindling.kernels.vector.FailingVector;
import dev.kindling.spark.Catalyst;
import dev.kindling.spark.Scala;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.TryEval;
import org.apache.spark.sql.catalyst.expressions.UnaryExpression;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.GlobalLimitExec;
import org.apache.spark.sql.execution.LocalLimitExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Which outputs of an operator Spark evaluates for every row. Within one stage of generated code,
 * it evaluates a projection's entry only where the value is first used: perhaps in one branch,
 * perhaps after a join has dropped the row. Kindling raises at once only for an entry that is
 * always evaluated. The errors of any other wait in a {@link FailingVector}.
 */
final class DeferredEvaluation {
  static final Predicate<Attribute> ALL = _ -> true;

  private DeferredEvaluation() {}

  /** For the children of an operator, given the same for the operator's own outputs. */
  static Predicate<Attribute> below(SparkPlan operator, Predicate<Attribute> own) {
    return switch (operator) {
      case SortExec _, BaseAggregateExec _, SortMergeJoinExec _ -> ALL;
      case GenerateExec generate -> generate.references()::contains;
      case LocalLimitExec _ -> own;
      case GlobalLimitExec limit when limit.offset() == 0 -> own;
      case UnionExec _ -> operator.output().forall(own::test) ? ALL : _ -> false;
      case ProjectExec project -> readBy(project, own);
      case CodegenSupport _ -> _ -> false;
      default -> ALL;
    };
  }

  /**
   * Whether Spark might never evaluate this output of a projection, or of an aggregate's results.
   */
  static boolean putsOff(
      SparkPlan operator, NamedExpression output, Predicate<Attribute> eager, SQLConf conf) {
    return !eager.test(output.toAttribute())
        && operator instanceof CodegenSupport generated
        && generated.supportCodegen()
        && Catalyst.generatesStage(conf, operator.schema());
  }

  /**
   * Whether evaluating all of an operator's outputs could raise an error that Spark would not.
   *
   * @param inChildren the same, for any of its children
   */
  static boolean mayPutOffError(
      SparkPlan operator, Predicate<Attribute> eager, boolean inChildren, SQLConf conf) {
    if (inChildren
        && operator instanceof CodegenSupport
        && !operator.output().forall(eager::test)) {
      return !(operator instanceof SortExec || operator instanceof BaseAggregateExec)
          || mayPutOffError(operator, eager, false, conf);
    }
    List<NamedExpression> computed =
        switch (operator) {
          case ProjectExec project -> Scala.list(project.projectList());
          case BaseAggregateExec aggregate -> Scala.list(aggregate.resultExpressions());
          default -> List.of();
        };
    return computed.stream()
        .anyMatch(
            each ->
                each instanceof Alias alias
                    && !Conjuncts.isHarmless(alias.child())
                    && putsOff(operator, alias, eager, conf));
  }

  /** It is worked out once: asked anew for each column, nested unions would multiply the work. */
  private static Predicate<Attribute> readBy(ProjectExec project, Predicate<Attribute> own) {
    Set<ExprId> eager = new HashSet<>();
    project.usedInputs().foreach(column -> eager.add(column.exprId()));
    for (NamedExpression entry : Scala.list(project.projectList())) {
      // An alias, like any one-argument function, evaluates its argument whenever it is evaluated.
      Object value = entry;
      while (value instanceof UnaryExpression function && !(function instanceof TryEval)) {
        value = function.child();
      }
      if (value instanceof Attribute passed && own.test(entry.toAttribute())) {
        eager.add(passed.exprId());
      }
    }
    return column -> eager.contains(column.exprId());
  }
}
