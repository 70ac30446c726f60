package dev.kindling.operator.window;

import dev.kindling.bridge.ValueTypes;
import dev.kindling.exec.Execution;
import dev.kindling.exec.Operator;
import dev.kindling.exec.Tasks;
import dev.kindling.expression.BatchProcessor;
import dev.kindling.kernels.sort.SortField;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.operator.sort.Operands;
import dev.kindling.plan.RuleContext;
import dev.kindling.spark.Catalyst;
import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.execution.window.WindowExec;

/** Computes window functions over rows that are sorted by partition and order. */
final class WindowOperator implements Operator {
  private final WindowExec spark;
  private final List<SortField> partitionKey;
  private final List<SortField> order;
  private final List<WindowCall> calls = new ArrayList<>();

  /** The calls as Spark has them. */
  private final List<Alias> results = new ArrayList<>();

  private final List<ValueType> types;
  private final List<ValueType> outputTypes;
  private final BatchProcessor operands;

  /** Computes what Spark's optimiser has put around the calls, such as a cast back to a decimal. */
  private final BatchProcessor outputs;

  WindowOperator(WindowExec spark, RuleContext context) throws UnsupportedWindowException {
    this.spark = spark;
    List<Attribute> input = Scala.list(spark.child().output());
    List<Expression> projection = new ArrayList<>(input);
    for (NamedExpression output : Scala.list(spark.windowExpression())) {
      projection.add(((Expression) output).transformDown(Scala.rule(this::extractCall)));
    }

    Operands columns = new Operands(input);
    partitionKey = FrameTranslator.partitionKey(spark.partitionSpec(), columns);
    var frames = new FrameTranslator(Scala.list(spark.orderSpec()), columns, context.conf());
    var translator = new CallTranslator(columns, frames, context.conf());
    List<Attribute> evaluated = new ArrayList<>(input);
    for (Alias result : results) {
      calls.add(translator.translate((WindowExpression) result.child()));
      evaluated.add(result.toAttribute());
    }
    order = frames.usedOrder();
    types = columns.types();
    outputTypes = ValueTypes.of(evaluated);
    operands = columns.processor(context);
    outputs = context.projection(evaluated, projection);
  }

  private Expression extractCall(Expression node) {
    if (!(node instanceof WindowExpression)) {
      return node;
    }
    results.add(Catalyst.alias(node, "window" + results.size()));
    return results.getLast().toAttribute();
  }

  @Override
  public String name() {
    return "KindlingWindow";
  }

  @Override
  public SparkPlan asSpark(List<SparkPlan> children) {
    return Catalyst.withChildren(spark, children);
  }

  @Override
  public List<BatchProcessor> processors() {
    return List.of(operands, outputs);
  }

  @Override
  public Map<String, SQLMetric> metrics(SparkContext context) {
    return Map.of(
        "tasksInSpark", SQLMetrics.createMetric(context, "tasks finished by Spark's evaluator"));
  }

  @Override
  public RDD<Batch> execute(Execution execution) {
    return Tasks.map(
        execution.input(0),
        new WindowStage(
            execution.bind(operands),
            types,
            partitionKey,
            order,
            calls,
            outputTypes,
            new SparkWindow(spark, results, execution.metric("tasksInSpark")),
            execution.bind(outputs)));
  }
}
