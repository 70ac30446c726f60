package dev.kindling.plan;

import dev.kindling.aggregate.Aggregator;
import dev.kindling.columns.Lanes;
import dev.kindling.exec.KindlingProject;
import dev.kindling.kernels.shape.Term;
import dev.kindling.support.Catalyst;
import dev.kindling.support.Scala;
import dev.kindling.translate.Translation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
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
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** An aggregate that reads as columns what a projection below it has computed. */
record Arguments(HashAggregateExec aggregate, ProjectExec projection) {
  private static final Literal NULL = new Literal(null, DataTypes.BooleanType);

  /** A value that is null for the rows that a function skips; none if it only counts rows. */
  static @Nullable Expression of(AggregateExpression call, HashAggregateExec aggregate) {
    AggregateFunction function = call.aggregateFunction();
    Expression value =
        function instanceof Count count ? counted(count) : function.children().head();
    Expression condition = Scala.orNull(call.filter());
    return condition == null
        ? value
        : filtered(value, new FilterExec(condition, aggregate.child()));
  }

  /** With every key and argument moved to the projection; null if not all are always evaluated. */
  static @Nullable Arguments all(HashAggregateExec aggregate) {
    if (!aggregate.aggregateExpressions().forall(Arguments::isPlain)) {
      return null;
    }
    List<NamedExpression> entries = new ArrayList<>();
    UnaryOperator<Expression> move =
        value -> Projections.isFree(value) ? value : name(value, entries).toAttribute();
    List<NamedExpression> keys = new ArrayList<>();
    for (NamedExpression key : Scala.list(aggregate.groupingExpressions())) {
      keys.add(
          key instanceof Alias alias ? (Alias) alias.withNewChild(move.apply(alias.child())) : key);
    }
    return rewrite(aggregate, keys, move, entries);
  }

  /** Spark's aggregate, reading as columns those arguments that kernels compute at a gain. */
  static SparkPlan onKernels(HashAggregateExec aggregate, Feed feed, Policy policy) {
    Draft draft = new Draft(feed, policy);
    List<NamedExpression> taken = new ArrayList<>();
    List<Expression> arguments = new ArrayList<>();
    UnaryOperator<Expression> move =
        value -> {
          arguments.add(value);
          if (Projections.isFree(value)
              || !(draft.translate(value) instanceof Translation.Taken(Term term))) {
            return value;
          }
          Alias alias = name(value, taken);
          draft.add(alias, term);
          return alias.toAttribute();
        };
    Arguments apart = rewrite(aggregate, Scala.list(aggregate.groupingExpressions()), move, taken);
    if (taken.isEmpty()) {
      return aggregate;
    }
    draft.setWhole(arguments);
    draft.addShared(arguments);
    KindlingProject operator = draft.project(Scala.list(apart.projection.projectList()));
    return policy.repaysRows(draft.gain(operator.kernel()), operator)
        ? apart.aggregate.withNewChildren(Scala.seq(List.of(Links.copy(aggregate, operator))))
        : aggregate;
  }

  private static Arguments rewrite(
      HashAggregateExec aggregate,
      List<NamedExpression> keys,
      UnaryOperator<Expression> move,
      List<NamedExpression> moved) {
    List<AggregateExpression> calls = new ArrayList<>();
    for (AggregateExpression call : Scala.list(aggregate.aggregateExpressions())) {
      calls.add(
          isPlain(call)
              ? (AggregateExpression)
                  call.mapChildren(function -> function.mapChildren(move::apply))
              : call);
    }
    List<Expression> reading = new ArrayList<>(calls);
    keys.forEach(key -> reading.add((Expression) key));
    ProjectExec projection =
        new ProjectExec(Scala.seq(Projections.withColumnsOf(reading, moved)), aggregate.child());
    var above =
        new HashAggregateExec(
            aggregate.requiredChildDistributionExpressions(),
            aggregate.isStreaming(),
            aggregate.numShufflePartitions(),
            Scala.seq(keys),
            Scala.seq(calls),
            aggregate.aggregateAttributes(),
            aggregate.initialInputBufferOffset(),
            aggregate.resultExpressions(),
            projection);
    return new Arguments(Links.copy(aggregate, above), projection);
  }

  /** Whether Spark evaluates the one argument for every row, or that costs nothing. */
  private static boolean isPlain(AggregateExpression call) {
    AggregateFunction function = call.aggregateFunction();
    Expression first = function.children().isEmpty() ? null : function.children().head();
    return Aggregator.supports(function)
        && call.filter().isEmpty()
        && function.children().size() == 1
        && first != null
        && (!(function instanceof Count) || first.nullable() || Projections.isFree(first));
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

  /** Spark does not evaluate an argument of {@code count} that cannot be null. */
  private static @Nullable Expression counted(Count count) {
    List<Expression> nullable =
        Scala.list(count.children()).stream().filter(Expression::nullable).toList();
    if (nullable.size() == 1 && Lanes.alwaysFits(nullable.getFirst().dataType())) {
      return nullable.getFirst();
    }
    return nullable.stream()
        .<Expression>map(IsNull::new)
        .reduce(Or::new)
        .map(anyNull -> new If(anyNull, NULL, Literal.TrueLiteral()))
        .orElse(null);
  }

  private static Alias name(Expression value, List<NamedExpression> entries) {
    Alias alias = Catalyst.alias(value, "_argument_" + entries.size());
    entries.add(alias);
    return alias;
  }
}
