package dev.kindling.plan;

import dev.kindling.support.Scala;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SparkPlan;

/** Something that Spark evaluates, and why. The rule leaves these on Spark's operators as a tag. */
record Decline(Expression expression, String reason) implements Serializable {
  private static final TreeNodeTag<List<Decline>> TAG = new TreeNodeTag<>("kindling.declines");

  static List<Decline> all(List<? extends Expression> expressions, String reason) {
    return expressions.stream().map(expression -> new Decline(expression, reason)).toList();
  }

  /** Marks an operator as staying with Spark, so that later passes of the rule leave it alone. */
  static SparkPlan mark(SparkPlan operator, List<Decline> declines) {
    operator.setTagValue(TAG, List.copyOf(declines));
    return operator;
  }

  static boolean isMarked(SparkPlan operator) {
    return operator.getTagValue(TAG).isDefined();
  }

  static List<Decline> of(SparkPlan operator) {
    return Objects.requireNonNullElse(Scala.orNull(operator.getTagValue(TAG)), List.of());
  }
}
