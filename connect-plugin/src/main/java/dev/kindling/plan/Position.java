package dev.kindling.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockLength;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockStart;
import org.apache.spark.sql.catalyst.expressions.InputFileName;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Where an operator stands in Spark's plan.
 *
 * @param ancestors from the parent to the root
 * @param eager the outputs that Spark would evaluate for every row; see {@link DeferredEvaluation}
 * @param mayReadAhead false if an operator above asks which file the current row is from
 */
record Position(List<SparkPlan> ancestors, Predicate<Attribute> eager, boolean mayReadAhead) {
  static final Position ROOT = new Position(List.of(), DeferredEvaluation.ALL, true);

  /** The position of the children of an operator that has this one. */
  Position below(SparkPlan operator, SQLConf conf) {
    List<SparkPlan> above = new ArrayList<>(ancestors);
    above.addFirst(operator);
    return new Position(
        above,
        conf.wholeStageEnabled()
            ? DeferredEvaluation.below(operator, eager)
            : DeferredEvaluation.ALL,
        mayReadAhead
            && (operator.deterministic()
                || !operator.expressions().exists(Position::readsFileName)));
  }

  /**
   * Whether the parent would take these rows within one stage of generated code, and not written
   * out.
   */
  boolean feedsGeneratedCode(SQLConf conf) {
    return !ancestors.isEmpty()
        && conf.wholeStageEnabled()
        && ancestors.getFirst() instanceof CodegenSupport parent
        && parent.supportCodegen();
  }

  private static boolean readsFileName(Expression root) {
    return root.exists(
        e ->
            e instanceof InputFileName
                || e instanceof InputFileBlockStart
                || e instanceof InputFileBlockLength);
  }
}
