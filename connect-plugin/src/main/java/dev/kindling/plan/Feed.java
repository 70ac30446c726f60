package dev.kindling.plan;

import dev.kindling.exec.KindlingProject;
import dev.kindling.exec.KindlingRange;
import dev.kindling.kernels.shape.Term;
import dev.kindling.support.Scala;
import dev.kindling.translate.Translator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.RangeExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/**
 * Rows in columns: a columnar source, and a filter that the next operator will take in.
 *
 * @param condition the gates as Spark's filter would have them
 * @param gain what the kernels in the source save, in nanoseconds a row
 * @param translator shared by all that is computed on this source, so that measures are numbered
 *     once
 */
record Feed(
    SparkPlan source,
    List<Gate> gates,
    @Nullable Expression condition,
    int gain,
    Translator translator) {
  /** A step of a filter. One that does not filter is evaluated for its errors alone. */
  record Gate(Expression expression, Term term, boolean filters) {}

  static Feed of(SparkPlan source, int gain) {
    return new Feed(source, List.of(), null, gain, new Translator(Scala.list(source.output())));
  }

  /** The feed of one of Spark's operators, if it reads a table in columns. */
  static @Nullable Feed ofLeaf(SparkPlan plan) {
    if (plan instanceof RangeExec range) {
      return KindlingRange.suits(range) ? of(new KindlingRange(range), 0) : null;
    }
    return plan.children().isEmpty() && plan.supportsColumnar() ? of(plan, 0) : null;
  }

  Feed filtered(List<Gate> more, Expression conjunction) {
    return new Feed(
        source,
        Stream.concat(gates.stream(), more.stream()).toList(),
        condition == null ? conjunction : new And(condition, conjunction),
        gain,
        translator);
  }

  /** The same rows from an operator of their own, with no gate left open. */
  Feed closed(List<Attribute> columns, Policy policy) {
    if (gates.isEmpty() && columns.equals(input())) {
      return this;
    }
    Draft draft = new Draft(this, policy);
    KindlingProject operator = draft.project(columns);
    return of(operator, draft.gain(operator.kernel()));
  }

  List<Attribute> input() {
    return List.copyOf(Scala.list(source.output()));
  }
}
