package dev.kindling.operator.aggregate;

import dev.kindling.expression.Conjuncts;
import dev.kindling.spark.Catalyst;
import dev.kindling.spark.Scala;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Concat;
import org.apache.spark.sql.catalyst.expressions.CreateArray;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.KnownFloatingPointNormalized;
import org.apache.spark.sql.catalyst.expressions.KnownNotNull;
import org.apache.spark.sql.catalyst.expressions.Length;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Lower;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.Substring;
import org.apache.spark.sql.catalyst.expressions.Upper;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.BloomFilterAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Covariance;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.ImperativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.PearsonCorrelation;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.columnar.NULL;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;

/**
 * Collects the columns that an aggregate reads, so that each is evaluated where Spark evaluates it.
 */
final class Arguments {
  private static final Literal NULL = new Literal(null, DataTypes.BooleanType);

  private final BaseAggregateExec node;
  private final SQLConf conf;
  private final boolean generated;
  private final List<Expression> columns = new ArrayList<>();
  private final List<Expression> alsoShared = new ArrayList<>();

  /** The child's columns that are buffers to merge, and have not been asked for yet. */
  private final Deque<Attribute> buffers;

  /** {@code generated} says whether Spark would run the aggregate in a stage of generated code. */
  Arguments(BaseAggregateExec node, SQLConf conf, boolean generated) {
    this.node = node;
    this.conf = conf;
    this.generated = generated;
    for (NamedExpression key : Scala.list(node.groupingExpressions())) {
      columns.add(key instanceof Alias alias ? alias.child() : (Expression) key);
    }
    int merged =
        Scala.list(node.aggregateExpressions()).stream()
            .filter(Catalyst::onlyMerges)
            .mapToInt(call -> call.aggregateFunction().inputAggBufferAttributes().size())
            .sum();
    List<Attribute> input = List.copyOf(Scala.list(node.child().output()));
    buffers = new ArrayDeque<>(input.subList(input.size() - merged, input.size()));
  }

  /** Whether Spark's evaluating it for some rows alone cannot show. */
  static boolean cannotRaise(Expression value) {
    boolean itself =
        switch (value) {
          case Cast cast -> Cast.canUpCast(cast.child().dataType(), cast.dataType());
          case CreateNamedStruct _, CreateArray _, GetStructField _, If _, CaseWhen _, Coalesce _ ->
              true;
          case Upper _, Lower _, Substring _, Length _, Concat _ -> true;
          case KnownFloatingPointNormalized _, KnownNotNull _ -> true;
          case BinaryComparison _, And _, Or _, Not _, IsNull _, IsNotNull _ -> true;
          default -> false;
        };
    return itself ? value.children().forall(Arguments::cannotRaise) : Conjuncts.isHarmless(value);
  }

  /** The keys, and then what the functions read. */
  List<Expression> columns() {
    return List.copyOf(columns);
  }

  /** Spark computes what the updates of its buffers share before it tests any {@code FILTER}. */
  List<Expression> alsoShared() {
    return List.copyOf(alsoShared);
  }

  /**
   * The columns that a call reads, in the order of the calls: its buffer's fields, if it merges.
   */
  List<Integer> of(AggregateExpression call) {
    AggregateFunction function = call.aggregateFunction();
    if (Catalyst.onlyMerges(call)) {
      return Stream.generate(buffers::removeFirst)
          .limit(function.inputAggBufferAttributes().size())
          .map(this::add)
          .toList();
    }
    Expression condition = Scala.orNull(call.filter());
    if (condition != null && generated && function instanceof DeclarativeAggregate declarative) {
      alsoShared.addAll(Scala.list(declarative.updateExpressions()));
    }
    List<Integer> read = new ArrayList<>();
    for (Expression value : values(function)) {
      if (condition != null && !Catalyst.isColumnOrConstant(value)) {
        read.add(add(filtered(value, condition)));
      } else {
        boolean interpreted = function instanceof ImperativeAggregate;
        read.add(add(interpreted && repeatsFallible(value) ? unshared(value) : value));
      }
    }
    return List.copyOf(read);
  }

  /**
   * Whether a part of an argument could raise an error, and occurs again among the arguments. It
   * would then be computed ahead for every row, which Spark's interpreter does not do.
   */
  private boolean repeatsFallible(Expression value) {
    Map<Expression, Integer> uses = new HashMap<>();
    Scala.list(node.aggregateExpressions()).stream()
        .flatMap(call -> Scala.list(call.aggregateFunction().children()).stream())
        .map(Expression::canonicalized)
        .distinct()
        .forEach(root -> countParts(root, uses));
    return value
        .canonicalized()
        .children()
        .exists(
            child -> child.exists(part -> uses.getOrDefault(part, 0) > 1 && !cannotRaise(part)));
  }

  private static void countParts(Expression root, Map<Expression, Integer> uses) {
    uses.merge(root, 1, Integer::sum);
    Scala.list(root.children()).forEach(child -> countParts(child, uses));
  }

  /** A branch that is always taken hides what is in it from the sharing of subexpressions. */
  private static Expression unshared(Expression value) {
    return new If(Literal.TrueLiteral(), value, new Literal(null, value.dataType()));
  }

  /** The column of a call's {@code FILTER} clause. */
  int condition(AggregateExpression call) {
    return call.filter().isEmpty() || Catalyst.onlyMerges(call)
        ? RowFilter.ALWAYS
        : add(filtered(Literal.TrueLiteral(), call.filter().get()));
  }

  private int add(Expression value) {
    for (int column = 0; column < columns.size(); column++) {
      if (columns.get(column).semanticEquals(value)) {
        return column;
      }
    }
    columns.add(value);
    return columns.size() - 1;
  }

  private static List<Expression> values(AggregateFunction function) {
    List<Expression> children = List.copyOf(Scala.list(function.children()));
    return switch (function) {
      case Count _ -> counted(children);
      case BloomFilterAggregate bloom -> List.of(bloom.child());
      case ImperativeAggregate imperative -> ImperativeCalls.arguments(imperative);
      // Spark evaluates the second only if the first is not null.
      case Covariance _, PearsonCorrelation _ when !cannotRaise(children.getLast()) ->
          List.of(
              children.getFirst(),
              new If(
                  new IsNull(children.getFirst()),
                  new Literal(null, DataTypes.DoubleType),
                  children.getLast()));
      default -> children;
    };
  }

  /** Spark evaluates no argument of {@code count} that cannot be null, and none after a null. */
  private static List<Expression> counted(List<Expression> arguments) {
    List<Expression> nullable = arguments.stream().filter(Expression::nullable).toList();
    if (nullable.size() < 2 || nullable.stream().allMatch(Attribute.class::isInstance)) {
      return nullable;
    }
    Expression anyNull =
        nullable.stream().<Expression>map(IsNull::new).reduce(Or::new).orElseThrow();
    return List.of(new If(anyNull, NULL, Literal.TrueLiteral()));
  }

  /**
   * The value under a {@code FILTER} clause. Generated code tests its conjuncts in turn, and shares
   * no subexpression among them.
   */
  private Expression filtered(Expression value, Expression condition) {
    FilterExec filter = new FilterExec(condition, node.child());
    boolean inTurn = generated && Conjuncts.areTestedInTurn(filter, conf);
    Literal none = new Literal(null, value.dataType());
    Expression result = value;
    for (Expression conjunct :
        (inTurn ? Conjuncts.inOrder(filter) : List.of(condition)).reversed()) {
      result = new If(conjunct, result, none);
    }
    return unshared(result);
  }
}
