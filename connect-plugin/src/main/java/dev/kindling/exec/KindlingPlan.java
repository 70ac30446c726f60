package dev.kindling.exec;

import dev.kindling.expression.BatchProcessor;
import java.util.List;

/** A plan node of Kindling's. */
public interface KindlingPlan {
  /** All that it evaluates. */
  default List<BatchProcessor> processors() {
    return List.of();
  }
}
