package dev.kindling.plan;

import dev.kindling.exec.Operator;
import dev.kindling.expression.BatchProcessor;
import org.jspecify.annotations.Nullable;

/**
 * An operator that may only filter rows and drop columns, so that the one above can do its work.
 */
public interface Fusable extends Operator {
  /** Its one processor, or null if that computes or renames a column. */
  @Nullable BatchProcessor filter();
}
