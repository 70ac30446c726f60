package dev.kindling.exec;

import dev.kindling.kernels.Tier;
import dev.kindling.kernels.shape.BoundShape;
import dev.kindling.strings.Measure;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * What an operator computes for each row, twice over: as a shape, and as the expressions that Spark
 * evaluates when a kernel cannot. Executors get this, never a class.
 *
 * @param code null if there is no shape, and Spark evaluates every row
 * @param gates the shape's gates, in order, each as a condition that a row must meet
 * @param outputs the shape's outputs
 * @param whole if other operators compute other outputs, those and these together in Spark's order;
 *     evaluated only for a row that fails, to tell which error comes first
 */
public record Kernel(
    @Nullable Code code,
    List<Attribute> input,
    List<Expression> gates,
    List<Expression> outputs,
    List<Expression> whole)
    implements Serializable {
  /**
   * The kernels' side.
   *
   * @param measures the sources that follow the input's columns
   * @param sieve what can rule a row out before its strings are looked at
   * @param pinned the tier to use, or null for the best warm one
   */
  public record Code(BoundShape bound, List<Measure> measures, Sieve sieve, @Nullable Tier pinned)
      implements Serializable {}

  /**
   * The gates before the first that can raise: their order makes no difference.
   *
   * @param numbers those that read no measure, if there are any and the kernel reads one
   * @param tests those that are a measure or its negation: by source, the value that passes
   */
  public record Sieve(@Nullable BoundShape numbers, Map<Integer, Boolean> tests)
      implements Serializable {}
}
