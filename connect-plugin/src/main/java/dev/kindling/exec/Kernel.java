package dev.kindling.exec;

import dev.kindling.kernels.Tier;
import dev.kindling.kernels.shape.BoundShape;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * What an operator computes for each row, twice over: as a shape, and as the expressions that Spark
 * evaluates when a kernel cannot. Executors get this, never a class.
 *
 * @param gates the shape's gates, in order, each as a condition that a row must meet
 * @param outputs the shape's outputs
 * @param whole if Spark computes other outputs above, those and these together in Spark's order;
 *     evaluated only for a row that fails, to tell which error comes first
 * @param pinned the tier to use, or null for the best warm one
 */
public record Kernel(
    BoundShape bound,
    List<Attribute> input,
    List<Expression> gates,
    List<Expression> outputs,
    List<Expression> whole,
    @Nullable Tier pinned)
    implements Serializable {}
