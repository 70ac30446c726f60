package dev.kindling.plan;

import dev.kindling.exec.Operator;
import dev.kindling.expression.BatchProcessor;
import org.apache.spark.sql.catalyst.expressions.Attribute;

/** An operator that is one processor and no more, so that the one above can do its work. */
public interface Fusable extends Operator {
  BatchProcessor processor();

  /** Whether it computes and renames no column. */
  default boolean onlyFilters() {
    return processor().spec().outputs().stream().allMatch(Attribute.class::isInstance);
  }
}
