package dev.kindling.status;

import dev.kindling.spark.Scala;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import scala.Function1;
import scala.Tuple3;
import scala.collection.immutable.Seq;

/** Installs {@code kindling_shapes()}, {@code kindling_stats()} and {@code kindling_queries()}. */
public final class StatusFunctions {
  private StatusFunctions() {}

  public static void install(SparkSessionExtensions extensions) {
    for (StatusTable table : StatusTable.values()) {
      String name = table.functionName();
      Function1<Seq<Expression>, LogicalPlan> builder =
          arguments -> {
            if (arguments.nonEmpty()) {
              throw new IllegalArgumentException(name + "() takes no arguments");
            }
            return new StatusRelation(table);
          };
      var info = new ExpressionInfo(StatusFunctions.class.getName(), name);
      extensions.injectTableFunction(new Tuple3<>(new FunctionIdentifier(name), info, builder));
    }
    extensions.injectOptimizerRule(Read::new);
  }

  /** Spark folds filters and projections over the rows, so that reading them runs no job. */
  private static final class Read extends Rule<LogicalPlan> {
    private final SparkSession session;

    Read(SparkSession session) {
      this.session = session;
    }

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
      return plan.containsPattern(TreePattern.LOCAL_RELATION())
          ? plan.transformUp(
              Scala.rule(
                  node -> node instanceof StatusRelation status ? status.read(session) : node))
          : plan;
    }
  }
}
