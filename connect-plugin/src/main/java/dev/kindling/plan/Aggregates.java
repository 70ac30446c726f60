package dev.kindling.plan;

import dev.kindling.aggregate.Aggregation;
import dev.kindling.aggregate.Aggregator;
import dev.kindling.aggregate.Key;
import dev.kindling.columns.Lanes;
import dev.kindling.exec.Kernel;
import dev.kindling.exec.KindlingAggregate;
import dev.kindling.exec.KindlingProject;
import dev.kindling.kernels.shape.Term;
import dev.kindling.support.Catalyst;
import dev.kindling.support.Scala;
import dev.kindling.translate.Translation;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.Partial$;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.plans.physical.AllTuples$;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.ExchangeQueryStageExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;

/**
 * Moves a partial aggregate to kernels: whole if it can, and else the arguments of its functions.
 */
final class Aggregates {
  /** What Spark's operator spends more than Kindling's on a row, in nanoseconds. */
  private static final int FOR_GROUPING = 10;

  private static final int FOR_DECIMAL_SUM = 20;

  private Aggregates() {}

  /**
   * Whether it is the first step of an aggregation, with only filters and projections between it
   * and a scan. Rows that the plan itself holds, such as those of the status functions, are no
   * scan.
   */
  static boolean isScanSide(BaseAggregateExec aggregate) {
    if (aggregate.requiredChildDistributionExpressions().isDefined()
        || !aggregate.aggregateExpressions().forall(e -> e.mode() instanceof Partial$)) {
      return false;
    }
    SparkPlan below = aggregate.child();
    while (below instanceof FilterExec
        || below instanceof ProjectExec
        || below instanceof KindlingProject) {
      below = below.children().head();
    }
    return below.children().isEmpty()
        && !(below instanceof ExchangeQueryStageExec
            || below instanceof ReusedExchangeExec
            || below instanceof LocalTableScanExec);
  }

  /** What an aggregate computes, for a report. */
  static List<Expression> computing(BaseAggregateExec aggregate) {
    List<Expression> functions = new ArrayList<>();
    Scala.list(aggregate.aggregateExpressions()).forEach(e -> functions.add(e.aggregateFunction()));
    if (functions.isEmpty()) {
      Scala.list(aggregate.groupingExpressions()).forEach(key -> functions.add((Expression) key));
    }
    return functions;
  }

  static Planned plan(HashAggregateExec aggregate, Feed feed, Policy policy) {
    List<Decline> declines = obstacles(aggregate);
    if (declines.isEmpty()) {
      SparkPlan whole = whole(aggregate, feed, declines, policy);
      if (whole != null) {
        return new Planned(whole, null);
      }
      // A projection below can compute what the aggregate's own kernel cannot.
      Arguments apart = Arguments.all(aggregate);
      Feed computed =
          apart == null
              ? null
              : Projections.plan(apart.projection(), feed, Parent.ROOT, policy).feed();
      whole =
          apart == null || computed == null
              ? null
              : whole(apart.aggregate(), computed, new ArrayList<>(), policy);
      if (whole != null) {
        return new Planned(whole, null);
      }
    }
    return Planned.declined(Arguments.onKernels(aggregate, feed, policy), declines);
  }

  /** What rules an aggregate out, whatever computes its arguments. */
  private static List<Decline> obstacles(HashAggregateExec aggregate) {
    List<Decline> declines = new ArrayList<>();
    if (aggregate.isStreaming()) {
      declines.addAll(Decline.all(computing(aggregate), "no kernel for a streaming aggregate"));
    } else if (aggregate.groupingExpressions().size() > Aggregation.MAX_KEYS) {
      declines.addAll(
          Decline.all(
              computing(aggregate), "more than " + Aggregation.MAX_KEYS + " grouping keys"));
    }
    for (AggregateExpression call : Scala.list(aggregate.aggregateExpressions())) {
      AggregateFunction function = call.aggregateFunction();
      if (!Aggregator.supports(function)) {
        declines.add(new Decline(function, "no kernel for " + function.prettyName()));
      } else if (mayCarryOverflow(aggregate, function)) {
        declines.add(
            new Decline(
                function, "over a single partition, Spark lets this sum outgrow 38 digits"));
      }
    }
    return declines;
  }

  /** With no shuffle, Spark's buffer reaches the final step without being written to a row. */
  private static boolean mayCarryOverflow(HashAggregateExec aggregate, AggregateFunction function) {
    return aggregate.groupingExpressions().isEmpty()
        && (function instanceof Sum || function instanceof Average)
        && function.children().head().dataType() instanceof DecimalType type
        && type.precision() + 10 > DecimalType.MAX_PRECISION()
        && aggregate.child().outputPartitioning().satisfies(AllTuples$.MODULE$);
  }

  /** Kindling's operator, or null after adding the reasons. */
  private static @Nullable SparkPlan whole(
      HashAggregateExec aggregate, Feed feed, List<Decline> declines, Policy policy) {
    Draft draft = new Draft(feed, policy);
    List<Key> keys = new ArrayList<>();
    for (NamedExpression named : Scala.list(aggregate.groupingExpressions())) {
      Expression key = named instanceof Alias alias ? alias.child() : (Expression) named;
      if (key instanceof Attribute column && Lanes.isText(column.dataType())) {
        keys.add(new Key.Text(draft.position(column)));
      } else {
        keys.add(new Key.Computed(offer(key, key, null, draft, declines), key.dataType()));
      }
    }
    boolean inRow = !keys.isEmpty() || !isGenerated(aggregate, policy);
    List<AggregateExpression> calls = Scala.list(aggregate.aggregateExpressions());
    List<Expression> arguments = new ArrayList<>();
    List<Aggregator> functions = new ArrayList<>();
    for (AggregateExpression call : calls) {
      Expression argument = Arguments.of(call, aggregate);
      int output = Aggregator.NO_ARGUMENT;
      if (argument != null) {
        arguments.add(argument);
        String mustNotRaise = testsInTurn(call, aggregate, policy) ? null : Filters.NOT_IN_TURN;
        output = offer(argument, call.aggregateFunction(), mustNotRaise, draft, declines);
      }
      functions.add(Aggregator.of(call.aggregateFunction(), output, inRow));
    }
    if (!declines.isEmpty()) {
      return null;
    }
    draft.addShared(sharing(calls, arguments));
    Kernel kernel = draft.build();
    if (!policy.anyCost() && draft.gain(kernel) + gain(aggregate) < 0) {
      declines.addAll(Decline.all(computing(aggregate), Policy.TOO_CHEAP));
      return null;
    }
    var work =
        new KindlingAggregate.Aggregating(
            kernel,
            feed.condition(),
            Scala.list(aggregate.groupingExpressions()).stream()
                .map(key -> (NamedExpression) policy.unmarked((Expression) key))
                .toList(),
            calls.stream().map(call -> (AggregateExpression) policy.unmarked(call)).toList(),
            List.copyOf(Scala.list(aggregate.aggregateAttributes())),
            List.copyOf(Scala.list(aggregate.resultExpressions())),
            new Aggregation(
                keys, functions, aggregate.output().size(), hasFastMap(aggregate, policy)));
    return Links.copy(aggregate, new KindlingAggregate(work, feed.source()));
  }

  /** Gives the kernel's output for a value. After adding a reason, it gives any number. */
  private static int offer(
      Expression value,
      Expression owner,
      @Nullable String mustNotRaise,
      Draft draft,
      List<Decline> declines) {
    switch (draft.translate(value)) {
      case Translation.Taken(Term term) when mustNotRaise != null && term.raises() ->
          declines.add(new Decline(owner, mustNotRaise));
      case Translation.Taken(Term term) -> {
        return draft.addOnce(value, term);
      }
      case Translation.Chosen _ -> declines.add(new Decline(owner, "it needs a computed string"));
      case Translation.Declined(String reason) -> declines.add(new Decline(owner, reason));
    }
    return Aggregator.NO_ARGUMENT;
  }

  private static int gain(HashAggregateExec aggregate) {
    return (aggregate.groupingExpressions().isEmpty() ? 0 : FOR_GROUPING)
        + FOR_DECIMAL_SUM
            * aggregate
                .aggregateBufferAttributes()
                .count(buffer -> buffer.dataType() instanceof DecimalType);
  }

  private static boolean testsInTurn(
      AggregateExpression call, HashAggregateExec aggregate, Policy policy) {
    return call.filter().isEmpty()
        || (Conjuncts.areTestedInTurn(
                new FilterExec(call.filter().get(), aggregate.child()), policy.conf())
            && isGenerated(aggregate, policy));
  }

  private static boolean isGenerated(HashAggregateExec aggregate, Policy policy) {
    return Catalyst.generatesStage(policy.conf(), aggregate.schema(), aggregate.child().schema());
  }

  /** Spark's first hash map takes no null key, and it hands that map's groups on first. */
  private static boolean hasFastMap(HashAggregateExec aggregate, Policy policy) {
    return aggregate.groupingExpressions().nonEmpty()
        && isGenerated(aggregate, policy)
        && policy.conf().enableTwoLevelAggMap()
        && !aggregate.aggregateBufferAttributes().exists(buffer -> Lanes.isWide(buffer.dataType()));
  }

  /** Spark computes what the updates of its buffers share before it tests any {@code FILTER}. */
  private static List<Expression> sharing(
      List<AggregateExpression> calls, List<Expression> arguments) {
    List<Expression> roots = new ArrayList<>(arguments);
    for (AggregateExpression call : calls) {
      if (call.filter().isDefined()) {
        roots.addAll(
            Scala.list(((DeclarativeAggregate) call.aggregateFunction()).updateExpressions()));
      }
    }
    return roots;
  }
}
