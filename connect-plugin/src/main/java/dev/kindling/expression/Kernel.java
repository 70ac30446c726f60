package dev.kindling.expression;

import dev.kindling.expression.derived.DerivedColumn;
import dev.kindling.kernels.Tier;
import dev.kindling.kernels.shape.BoundShape;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The part of a processor that is a shape. Executors get this, never a class.
 *
 * @param width the input's columns; the shape's sources past them are the derived ones
 * @param pinned the tier to use, or null for the best warm one
 */
record Kernel(
    BoundShape bound,
    int width,
    List<DerivedColumn> derived,
    Prefilter prefilter,
    @Nullable Tier pinned)
    implements Serializable {

  /**
   * What can rule a row out before its strings are looked at: the conjuncts before the first that
   * can raise, whose order makes no difference.
   *
   * @param numbers those that read no derived column, if there are any and the kernel reads one
   * @param tests those that are a derived column or its negation: by source, the value that passes
   */
  record Prefilter(@Nullable BoundShape numbers, Map<Integer, Boolean> tests)
      implements Serializable {}
}
