package dev.kindling.plan;

import dev.kindling.exec.KindlingProject;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * How Spark's operator above would use a subtree's rows.
 *
 * @param eager the outputs that it would evaluate for every row; see {@link Eagerness}
 * @param readsWrittenRows whether the rows would be written out for it, and not passed to it within
 *     one stage of generated code
 */
record Parent(Predicate<Attribute> eager, boolean readsWrittenRows) {
  static final Parent ROOT = new Parent(Eagerness.ALL, true);

  /** What an operator with this parent is to its own children. */
  Parent below(SparkPlan operator) {
    return new Parent(Eagerness.below(operator, eager), !(operator instanceof CodegenSupport));
  }

  /** Kindling writes rows faster than generated code does, so then even a cheap operator gains. */
  boolean gainsFromAnyKernel(KindlingProject operator, int gain) {
    return gain >= 0 && readsWrittenRows && operator.supportsRowBased();
  }
}
