package dev.kindling.plan;

import dev.kindling.expression.OnKernel;
import dev.kindling.spark.Catalyst;
import dev.kindling.spark.Mode;
import dev.kindling.spark.Scala;
import dev.kindling.spark.Settings;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.ToPrettyString;
import org.apache.spark.sql.catalyst.expressions.TryEval;
import org.apache.spark.sql.catalyst.expressions.UnaryExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.internal.SQLConf;
import scala.collection.immutable.Seq;

/**
 * Gives an {@link OnKernel} a projection of its own when it is the argument of a one-argument
 * function, which may have no kernel: {@code show()} turns every column into text. Such a function
 * always evaluates its argument, so the same rows raise the same errors. In {@code require} mode it
 * does the same for everything that {@code show()} displays.
 */
public final class LiftMarks extends SparkStrategy {
  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    if (!(plan instanceof Project project)
        || !project.projectList().exists(e -> e instanceof Alias a && wrapsMark(a.child()))) {
      return Scala.seq(List.of());
    }
    List<NamedExpression> below = new ArrayList<>();
    List<NamedExpression> above = new ArrayList<>();
    for (NamedExpression entry : Scala.list(project.projectList())) {
      if (entry instanceof Alias alias && wrapsMark(alias.child())) {
        above.add((NamedExpression) lift(alias, below));
      } else {
        below.add(entry);
        above.add(entry.toAttribute());
      }
    }
    SparkPlan child = planLater(new Project(Scala.seq(below), project.child()));
    return Scala.seq(List.of(new ProjectExec(Scala.seq(above), child)));
  }

  /** {@code TryEval} catches its argument's errors, so the argument has to stay inside it. */
  private static boolean wrapsMark(Expression expression) {
    return expression instanceof UnaryExpression function
        && !(function instanceof TryEval)
        && (needsKernel(function) || wrapsMark(function.child()));
  }

  /** Whether the function's argument has to run on a kernel. */
  private static boolean needsKernel(UnaryExpression function) {
    return function.child() instanceof OnKernel
        || (function instanceof ToPrettyString
            && !Catalyst.isColumnOrConstant(function.child())
            && Settings.mode(SQLConf.get()) == Mode.REQUIRE);
  }

  private static Expression lift(Expression expression, List<NamedExpression> below) {
    UnaryExpression function = (UnaryExpression) expression;
    Expression argument =
        needsKernel(function) ? name(function.child(), below) : lift(function.child(), below);
    return function.withNewChildren(Scala.seq(List.of(argument)));
  }

  private static Attribute name(Expression expression, List<NamedExpression> below) {
    below.add(Catalyst.alias(expression, expression.prettyName()));
    return below.getLast().toAttribute();
  }
}
