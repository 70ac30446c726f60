package dev.kindling.plan;

import dev.kindling.support.Scala;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.TryEval;
import org.apache.spark.sql.catalyst.expressions.UnaryExpression;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.GlobalLimitExec;
import org.apache.spark.sql.execution.LocalLimitExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;

/**
 * Which outputs of an operator Spark evaluates for every row. Within one stage of generated code,
 * it evaluates a projection's entry only where the value is first used: perhaps in one branch,
 * perhaps after a join has dropped the row. A kernel may raise only for an entry that is always
 * evaluated.
 */
final class Eagerness {
  static final Predicate<Attribute> ALL = _ -> true;

  private Eagerness() {}

  /** For the children of an operator, given the same for the operator's own outputs. */
  static Predicate<Attribute> below(SparkPlan operator, Predicate<Attribute> own) {
    return switch (operator) {
      case SortExec _, BaseAggregateExec _, SortMergeJoinExec _, ShuffledHashJoinExec _ -> ALL;
      case LocalLimitExec _ -> own;
      case GlobalLimitExec limit when limit.offset() == 0 -> own;
      case UnionExec _ -> _ -> Scala.list(operator.output()).stream().allMatch(own);
      case ProjectExec project ->
          column -> project.usedInputs().contains(column) || isPassedOn(column, project, own);
      case CodegenSupport _ -> _ -> false;
      default -> ALL;
    };
  }

  private static boolean isPassedOn(
      Attribute column, ProjectExec project, Predicate<Attribute> own) {
    for (NamedExpression entry : Scala.list(project.projectList())) {
      // An alias, like any one-argument function, evaluates its argument whenever it is evaluated.
      Object value = entry;
      while (value instanceof UnaryExpression function && !(function instanceof TryEval)) {
        value = function.child();
      }
      if (value instanceof Attribute passed && passed.exprId().equals(column.exprId())) {
        return own.test(entry.toAttribute());
      }
    }
    return false;
  }
}
