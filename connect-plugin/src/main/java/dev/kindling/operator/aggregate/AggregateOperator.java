package dev.kindling.operator.aggregate;

import dev.kindling.exec.Execution;
import dev.kindling.exec.Operator;
import dev.kindling.exec.Tasks;
import dev.kindling.expression.BatchProcessor;
import dev.kindling.expression.BoundProcessor;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.plan.FusedInput;
import dev.kindling.spark.Catalyst;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;

/** One step of an aggregate, with the filter below it if it has taken that in. */
final class AggregateOperator implements Operator {
  private static final String PEAK_MEMORY = "peakMemory";
  private static final String SPILL_SIZE = "spillSize";

  private final SparkPlan spark;
  private final FusedInput input;
  private final Aggregation aggregation;

  /** See {@link Segments}. */
  private final List<Integer> clusteredBy;

  /** What turns the groups into the output, one after another. */
  private final List<BatchProcessor> finishing;

  AggregateOperator(
      SparkPlan spark,
      FusedInput input,
      Aggregation aggregation,
      List<Integer> clusteredBy,
      List<BatchProcessor> finishing) {
    this.spark = spark;
    this.input = input;
    this.aggregation = aggregation;
    this.clusteredBy = clusteredBy;
    this.finishing = finishing;
  }

  /** The columns of its output in which equal rows are adjacent. */
  List<Attribute> clusteredOutput() {
    // A step that gives each key once mixes its groups when it spills.
    return aggregation.repeats() == Aggregation.Repeats.NEVER
        ? List.of()
        : clusteredBy.stream()
            .map(key -> ((BaseAggregateExec) spark).groupingExpressions().apply(key).toAttribute())
            .toList();
  }

  @Override
  public String name() {
    return "KindlingAggregate";
  }

  @Override
  public SparkPlan asSpark(List<SparkPlan> children) {
    return Catalyst.withChildren(spark, List.of(input.asSpark().apply(children.getFirst())));
  }

  @Override
  public List<BatchProcessor> processors() {
    return Stream.concat(Stream.of(input.processor()), finishing.stream()).toList();
  }

  @Override
  public Map<String, SQLMetric> metrics(SparkContext context) {
    return Map.of(
        PEAK_MEMORY, SQLMetrics.createSizeMetric(context, "peak memory", -1),
        SPILL_SIZE, SQLMetrics.createSizeMetric(context, "spill size", -1));
  }

  @Override
  public RDD<Batch> execute(Execution execution) {
    return Tasks.map(
        execution.input(0),
        new AggregateStage(
            execution.bind(input.processor()),
            aggregation,
            clusteredBy,
            finishing.stream().map(execution::bind).toList(),
            new AggregateMemory.Metrics(
                execution.metric(PEAK_MEMORY), execution.metric(SPILL_SIZE))));
  }

  private record AggregateStage(
      BoundProcessor arguments,
      Aggregation aggregation,
      List<Integer> clusteredBy,
      List<BoundProcessor> finishing,
      AggregateMemory.Metrics metrics)
      implements Tasks.Stage {
    @Override
    public BatchIterator open(BatchIterator input) {
      BatchIterator output =
          aggregation.over(new Segments(arguments.masked(input), clusteredBy), metrics).bounded();
      for (BoundProcessor processor : finishing) {
        output = processor.project(output);
      }
      return output;
    }
  }
}
