package dev.kindling.plan;

import dev.kindling.aggregate.Aggregator;
import dev.kindling.columns.Lanes;
import dev.kindling.exec.KindlingAggregate;
import dev.kindling.exec.KindlingProject;
import dev.kindling.kernels.shape.Term;
import dev.kindling.support.Scala;
import dev.kindling.translate.Translation;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.Partial$;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.adaptive.ExchangeQueryStageExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Moves a partial aggregate to kernels: whole if it can, and else the arguments of its functions.
 */
final class Aggregates {
  private static final Literal NULL = new Literal(null, DataTypes.BooleanType);

  private Aggregates() {}

  /** Whether it is the first step of an aggregation, with only filters and projections below. */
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
        && !(below instanceof ExchangeQueryStageExec || below instanceof ReusedExchangeExec);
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
    if (aggregate.groupingExpressions().nonEmpty() || aggregate.isStreaming()) {
      String kind = aggregate.isStreaming() ? "a streaming aggregate" : "GROUP BY";
      List<Decline> declines = Decline.all(computing(aggregate), "no kernel for " + kind);
      return onlyArguments(aggregate, feed, declines, policy);
    }
    Draft draft = new Draft(feed, policy);
    List<AggregateExpression> functions = Scala.list(aggregate.aggregateExpressions());
    List<Expression> arguments = new ArrayList<>();
    List<Integer> outputs = new ArrayList<>();
    List<Decline> declines = new ArrayList<>();
    for (AggregateExpression call : functions) {
      AggregateFunction function = call.aggregateFunction();
      if (!Aggregator.supports(function)) {
        declines.add(new Decline(function, "no kernel for " + function.prettyName()));
        continue;
      }
      Expression condition = Scala.orNull(call.filter());
      FilterExec filter = condition == null ? null : new FilterExec(condition, aggregate.child());
      Expression argument = filter == null ? value(function) : filtered(value(function), filter);
      if (argument == null) {
        outputs.add(KindlingAggregate.NO_ARGUMENT);
        continue;
      }
      arguments.add(argument);
      switch (draft.translate(argument)) {
        case Translation.Taken(Term term)
            when filter != null && term.raises() && !testsInTurn(aggregate, filter, policy) ->
            declines.add(new Decline(function, Filters.NOT_IN_TURN));
        case Translation.Taken(Term term) -> outputs.add(draft.add(argument, term));
        case Translation.Declined(String reason) -> declines.add(new Decline(function, reason));
      }
    }
    if (!declines.isEmpty()) {
      return onlyArguments(aggregate, feed, declines, policy);
    }
    draft.addShared(sharing(functions, arguments));
    var work =
        new KindlingAggregate.Aggregating(
            draft.build(),
            feed.condition(),
            functions.stream().map(call -> (AggregateExpression) policy.unmarked(call)).toList(),
            List.copyOf(Scala.list(aggregate.aggregateAttributes())),
            List.copyOf(Scala.list(aggregate.resultExpressions())),
            functions.stream().map(call -> Aggregator.of(call.aggregateFunction())).toList(),
            outputs);
    return new Planned(Links.copy(aggregate, new KindlingAggregate(work, feed.source())), null);
  }

  /** A value that is null for the rows that the function skips; none if it only counts rows. */
  private static @Nullable Expression value(AggregateFunction function) {
    return function instanceof Count count ? counted(count) : function.children().head();
  }

  /**
   * The value under a {@code FILTER} clause. Spark tests its conjuncts in turn, and shares no
   * subexpression among them; the outermost branch, which is always taken, hides them from sharing.
   */
  private static Expression filtered(@Nullable Expression value, FilterExec filter) {
    Expression result = value == null ? Literal.TrueLiteral() : value;
    Literal none = new Literal(null, result.dataType());
    for (Expression conjunct : Conjuncts.inOrder(filter).reversed()) {
      result = new If(conjunct, result, none);
    }
    return new If(Literal.TrueLiteral(), result, none);
  }

  private static boolean testsInTurn(
      HashAggregateExec aggregate, FilterExec filter, Policy policy) {
    return Conjuncts.areTestedInTurn(filter, policy.conf())
        && !WholeStageCodegenExec.isTooManyFields(policy.conf(), aggregate.schema());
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

  /** Spark does not evaluate an argument of {@code count} that cannot be null. */
  private static @Nullable Expression counted(Count count) {
    List<Expression> nullable =
        Scala.list(count.children()).stream().filter(Expression::nullable).toList();
    if (nullable.size() == 1 && Lanes.of(nullable.getFirst().dataType()) != null) {
      return nullable.getFirst();
    }
    return nullable.stream()
        .<Expression>map(IsNull::new)
        .reduce(Or::new)
        .map(anyNull -> new If(anyNull, NULL, Literal.TrueLiteral()))
        .orElse(null);
  }

  /** Spark aggregates, and reads as columns those arguments that it would evaluate for each row. */
  private static Planned onlyArguments(
      HashAggregateExec aggregate, Feed feed, List<Decline> declines, Policy policy) {
    Draft draft = new Draft(feed, policy);
    List<NamedExpression> taken = new ArrayList<>();
    List<Expression> arguments = new ArrayList<>();
    List<AggregateExpression> calls = new ArrayList<>();
    for (AggregateExpression call : Scala.list(aggregate.aggregateExpressions())) {
      AggregateFunction function = call.aggregateFunction();
      boolean plain =
          Aggregator.supports(function)
              && call.filter().isEmpty()
              && function.children().size() == 1;
      Expression argument = plain ? value(function) : null;
      AggregateExpression rewritten = call;
      if (argument != null && argument.equals(function.children().head())) {
        arguments.add(argument);
        if (!Projections.isFree(argument)
            && draft.translate(argument) instanceof Translation.Taken(Term term)) {
          Alias alias = alias(argument, "_argument_" + taken.size());
          draft.add(alias, term);
          taken.add(alias);
          Expression reading = function.withNewChildren(Scala.seq(List.of(alias.toAttribute())));
          rewritten = (AggregateExpression) call.withNewChildren(Scala.seq(List.of(reading)));
        }
      }
      calls.add(rewritten);
    }
    if (taken.isEmpty()) {
      return Planned.declined(aggregate, declines);
    }
    draft.setWhole(arguments);
    draft.addShared(arguments);
    List<Expression> reading = new ArrayList<>(calls);
    Scala.list(aggregate.groupingExpressions()).forEach(key -> reading.add((Expression) key));
    KindlingProject operator = draft.project(Projections.withColumnsOf(reading, taken));
    if (!policy.repaysRows(draft.gain(operator), operator)) {
      return Planned.declined(aggregate, declines);
    }
    SparkPlan above =
        new HashAggregateExec(
            aggregate.requiredChildDistributionExpressions(),
            aggregate.isStreaming(),
            aggregate.numShufflePartitions(),
            aggregate.groupingExpressions(),
            Scala.seq(calls),
            aggregate.aggregateAttributes(),
            aggregate.initialInputBufferOffset(),
            aggregate.resultExpressions(),
            Links.copy(aggregate, operator));
    return Planned.declined(Links.copy(aggregate, above), declines);
  }

  private static Alias alias(Expression child, String name) {
    return new Alias(
        child,
        name,
        NamedExpression.newExprId(),
        Scala.seq(List.of()),
        Option.empty(),
        Scala.seq(List.of()));
  }
}
