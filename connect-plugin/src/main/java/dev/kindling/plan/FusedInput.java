package dev.kindling.plan;

import dev.kindling.expression.BatchProcessor;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * An operator's expressions in one processor with the filter below it, if there is one.
 *
 * @param source what the operator reads, in place of its own input
 * @param asSpark puts Spark's operators for what was taken in back over the source
 */
public record FusedInput(
    SparkPlan source, BatchProcessor processor, UnaryOperator<SparkPlan> asSpark) {}
