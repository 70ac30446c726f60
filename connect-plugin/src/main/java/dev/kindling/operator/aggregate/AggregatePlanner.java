package dev.kindling.operator.aggregate;

import dev.kindling.bridge.ValueTypes;
import dev.kindling.exec.KindlingExec;
import dev.kindling.expression.BatchProcessor;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.operator.sort.Operands;
import dev.kindling.operator.sort.SortOperator;
import dev.kindling.plan.Decision;
import dev.kindling.plan.FusedInput;
import dev.kindling.plan.RuleContext;
import dev.kindling.spark.Catalyst;
import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Complete$;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.Final$;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback;
import org.apache.spark.sql.catalyst.plans.physical.AllTuples$;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.aggregate.ObjectHashAggregateExec;
import org.apache.spark.sql.execution.aggregate.SortAggregateExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/** Plans one step of an aggregate. */
final class AggregatePlanner {
  // Estimates of what Spark's operators spend more than Kindling's on a row, in nanoseconds.
  private static final int FOR_GROUPING = 15;
  private static final int FOR_DECIMAL_SUM = 20;
  private static final int WITHOUT_GENERATED_CODE = 30;

  private final BaseAggregateExec node;
  private final SparkPlan plan;
  private final RuleContext context;
  private final List<Attribute> keys;
  private final List<AggregateExpression> calls;

  /** Whether Spark would run it in a stage of generated code. */
  private final boolean generated;

  AggregatePlanner(BaseAggregateExec node, RuleContext context) {
    this.node = node;
    this.context = context;
    plan = (SparkPlan) node;
    keys =
        Scala.list(node.groupingExpressions()).stream().map(NamedExpression::toAttribute).toList();
    calls = List.copyOf(Scala.list(node.aggregateExpressions()));
    generated =
        node instanceof CodegenSupport support
            && support.supportCodegen()
            && Catalyst.generatesStage(context.conf(), plan.schema(), node.child().schema())
            && !plan.expressions()
                .exists(
                    root ->
                        root.exists(e -> e instanceof CodegenFallback && e.children().nonEmpty()));
  }

  Decision plan() {
    return whyDeclined().map(Decision::decline).orElseGet(this::accept);
  }

  private Optional<String> whyDeclined() {
    if (node.isStreaming()) {
      return Optional.of("no kernel for a streaming aggregate");
    }
    for (Attribute key : keys) {
      if (!ValueTypes.comparesAsBytes(key.dataType())) {
        return Optional.of("no kernel for grouping by " + key.dataType().sql());
      }
    }
    for (AggregateExpression call : calls) {
      Optional<String> reason = AggregateCall.whyDeclined(call, !keys.isEmpty());
      if (reason.isPresent()) {
        return reason;
      }
      if (AggregateCall.mayOutgrowDecimal(call.aggregateFunction())
          && carriesBufferUnwritten(call)) {
        return Optional.of("over a single partition, Spark lets this sum outgrow 38 digits");
      }
      if (ImperativeCalls.givesUnroundedDecimal(call.aggregateFunction()) && computesWith(call)) {
        return Optional.of("Spark computes with a percentile of decimals before it has rounded it");
      }
    }
    return Operands.whyUnordered(orderToRestore());
  }

  /**
   * With no key and no shuffle, generated code hands a buffer to the next step without writing it
   * to a row.
   */
  private boolean carriesBufferUnwritten(AggregateExpression call) {
    if (!keys.isEmpty() || !generated) {
      return false;
    }
    boolean takesOne =
        Catalyst.onlyMerges(call)
            && node.child() instanceof BaseAggregateExec below
            && below.groupingExpressions().isEmpty();
    return takesOne
        || (!isLastStep() && node.child().outputPartitioning().satisfies(AllTuples$.MODULE$));
  }

  /** Whether a result does more with a function's value than to name it. */
  private boolean computesWith(AggregateExpression call) {
    return Scala.list(node.resultExpressions()).stream()
        .map(result -> result instanceof Alias alias ? alias.child() : (Expression) result)
        .anyMatch(
            result ->
                !(result instanceof Attribute)
                    && result.references().contains(call.resultAttribute()));
  }

  private Decision accept() {
    Arguments arguments = new Arguments(node, context.conf(), generated);
    boolean bufferIsRow = bufferIsRow();
    List<AggregateCall> translated =
        calls.stream().map(call -> AggregateCall.of(call, arguments, bufferIsRow)).toList();
    FusedInput input = context.fused(arguments.columns(), arguments.alsoShared());
    List<Integer> clusteredBy =
        isSortedOnlyForThis(input.source()) ? List.of() : clusteredBy(arguments.columns());
    Aggregation aggregation =
        new Aggregation(
            ValueTypes.of(arguments.columns()),
            keys.size(),
            translated.stream().flatMap(call -> call.aggregators().stream()).toList(),
            repeats(),
            hasFastMap() && clusteredBy.isEmpty(),
            sortFallback());
    SparkPlan source =
        isSortedOnlyForThis(input.source()) ? input.source().children().head() : input.source();
    SparkPlan result =
        new KindlingExec(
            new AggregateOperator(
                unordered(), input, aggregation, clusteredBy, finishing(translated)),
            List.of(source));
    List<SortOrder> order = orderToRestore();
    if (!order.isEmpty()) {
      result.copyTagsFrom(plan);
      result =
          new KindlingExec(
              new SortOperator(new SortExec(Scala.seq(order), false, plan, 0), context),
              List.of(result));
    }
    return Decision.accept(result, gain());
  }

  /** The keys that the input is sorted by, or that an earlier step has kept together. */
  private List<Integer> clusteredBy(List<Expression> columns) {
    if (sortFallback() != null || isShuffled()) {
      return List.of();
    }
    SparkPlan input = context.input(0);
    List<? extends Expression> order =
        input instanceof KindlingExec own && own.operator() instanceof AggregateOperator below
            ? below.clusteredOutput()
            : Scala.list(input.outputOrdering()).stream().map(SortOrder::child).toList();
    List<Expression> canonical =
        columns.subList(0, keys.size()).stream().map(Expression::canonicalized).toList();
    return order.stream()
        .map(column -> canonical.indexOf(column.canonicalized()))
        .takeWhile(key -> key >= 0)
        .toList();
  }

  /** Whether it is a partial step before a shuffle. */
  private boolean isShuffled() {
    List<SparkPlan> ancestors = context.ancestors();
    return repeats() != Aggregation.Repeats.NEVER
        && !ancestors.isEmpty()
        && ancestors.getFirst() instanceof ShuffleExchangeLike;
  }

  private boolean isLastStep() {
    return calls.stream()
        .anyMatch(call -> call.mode() instanceof Final$ || call.mode() instanceof Complete$);
  }

  private Aggregation.Repeats repeats() {
    if (isLastStep() || node.requiredChildDistributionExpressions().isDefined()) {
      return Aggregation.Repeats.NEVER;
    }
    return calls.stream().anyMatch(call -> AggregateCall.dependsOnOrder(call.aggregateFunction()))
        ? Aggregation.Repeats.WHEN_OUT_OF_MEMORY
        : Aggregation.Repeats.FREELY;
  }

  /** A partial step's output is its groups as they are. */
  private List<BatchProcessor> finishing(List<AggregateCall> translated) {
    if (!calls.isEmpty() && !isLastStep()) {
      return List.of();
    }
    List<BatchProcessor> processors = new ArrayList<>();
    List<Attribute> values =
        Stream.concat(keys.stream(), Scala.list(node.aggregateAttributes()).stream()).toList();
    if (!translated.stream().allMatch(AggregateCall::evaluated)) {
      processors.add(evaluation(translated, values));
    }
    List<NamedExpression> results = List.copyOf(Scala.list(node.resultExpressions()));
    // Without keys, Spark evaluates the results before anything uses them.
    processors.add(
        keys.isEmpty()
            ? context.projection(values, results.stream().map(Expression.class::cast).toList())
            : context.results(values, results));
    return processors;
  }

  /** Evaluates the functions that have given their buffers, and passes the other columns on. */
  private BatchProcessor evaluation(List<AggregateCall> translated, List<Attribute> values) {
    List<Attribute> input = new ArrayList<>(keys);
    List<Expression> outputs = new ArrayList<>(keys);
    for (int i = 0; i < calls.size(); i++) {
      if (translated.get(i).evaluated()) {
        input.add(values.get(keys.size() + i));
        outputs.add(input.getLast());
      } else {
        var function = (DeclarativeAggregate) calls.get(i).aggregateFunction();
        input.addAll(Scala.list(function.aggBufferAttributes()));
        outputs.add(function.evaluateExpression());
      }
    }
    return context.projection(input, outputs);
  }

  /**
   * Spark's sort-based aggregate gives its groups in order, which only a shuffle to the next step
   * ignores.
   */
  private List<SortOrder> orderToRestore() {
    return isShuffled() ? List.of() : List.copyOf(Scala.list(plan.outputOrdering()));
  }

  /**
   * A stable sort by the keys alone leaves each group's rows in the order that they have without
   * it.
   */
  private boolean isSortedOnlyForThis(SparkPlan source) {
    return node instanceof SortAggregateExec
        && node.child() instanceof SortExec sort
        && source instanceof KindlingExec own
        && own.operator() instanceof SortOperator
        && sort.sortOrder()
            .corresponds(plan.requiredChildOrdering().head(), SortOrder::semanticEquals);
  }

  /** Spark's operator for the same work that neither needs an order nor gives one. */
  private SparkPlan unordered() {
    return node instanceof SortAggregateExec
        ? new ObjectHashAggregateExec(
            node.requiredChildDistributionExpressions(),
            node.isStreaming(),
            node.numShufflePartitions(),
            node.groupingExpressions(),
            node.aggregateExpressions(),
            node.aggregateAttributes(),
            node.initialInputBufferOffset(),
            node.resultExpressions(),
            node.child())
        : plan;
  }

  private Stream<DataType> bufferTypes() {
    return calls.stream()
        .flatMap(call -> Scala.list(call.aggregateFunction().aggBufferAttributes()).stream())
        .map(Attribute::dataType);
  }

  private boolean bufferIsRow() {
    return !(node instanceof ObjectHashAggregateExec)
        && !(keys.isEmpty() && generated)
        && bufferTypes().allMatch(UnsafeRow::isMutable);
  }

  /** Whether Spark's operator would have its first hash map, which takes no null key. */
  private boolean hasFastMap() {
    SQLConf conf = context.conf();
    return !keys.isEmpty()
        && generated
        && conf.enableTwoLevelAggMap()
        && !(isLastStep() && (Boolean) conf.getConf(SQLConf.ENABLE_TWOLEVEL_AGG_MAP_PARTIAL_ONLY()))
        && bufferTypes().noneMatch(DecimalType::isByteArrayDecimalType)
        && keys.stream()
            .map(Attribute::dataType)
            .allMatch(type -> type instanceof StringType || ValueTypes.of(type) != ValueType.BYTES);
  }

  private @Nullable SortFallback sortFallback() {
    return node instanceof ObjectHashAggregateExec && !keys.isEmpty()
        ? new SortFallback(
            Math.max(1, context.conf().objectAggSortBasedFallbackThreshold()),
            keys.stream().map(Attribute::dataType).allMatch(ValueTypes::ordersAsBytes))
        : null;
  }

  private int gain() {
    return (keys.isEmpty() ? 0 : FOR_GROUPING)
        + (generated ? 0 : WITHOUT_GENERATED_CODE)
        + FOR_DECIMAL_SUM * (int) bufferTypes().filter(DecimalType.class::isInstance).count();
  }
}
