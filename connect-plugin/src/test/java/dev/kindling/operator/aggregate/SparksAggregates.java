package dev.kindling.operator.aggregate;

import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.ImperativeAggregate;

/** Tells the functions page which aggregates Kindling's operator leaves to Spark's own methods. */
public final class SparksAggregates {
  private SparksAggregates() {}

  public static boolean include(Expression function) {
    return function instanceof ImperativeAggregate imperative
        && !ImperativeCalls.hasKernel(imperative);
  }
}
