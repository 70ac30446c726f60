package dev.kindling.plan;

import dev.kindling.exec.Kernel;
import dev.kindling.exec.KindlingProject;
import dev.kindling.exec.KindlingProject.Origin;
import dev.kindling.kernels.shape.BoundShape;
import dev.kindling.kernels.shape.Node;
import dev.kindling.kernels.shape.ShapeBuilder;
import dev.kindling.kernels.shape.Term;
import dev.kindling.support.Catalyst;
import dev.kindling.translate.Translation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;

/** A kernel in the making: a feed's gates, and then outputs. */
final class Draft {
  private final Feed feed;
  private final Policy policy;
  private final List<Attribute> input;

  private final ShapeBuilder builder = new ShapeBuilder();
  private final List<Expression> outputs = new ArrayList<>();
  private final Map<ExprId, Origin> origins = new HashMap<>();
  private final Map<Expression, Integer> outputOf = new HashMap<>();
  private List<Expression> whole = List.of();
  private boolean raises;

  Draft(Feed feed, Policy policy) {
    this.feed = feed;
    this.policy = policy;
    input = feed.input();

    for (Feed.Gate gate : feed.gates()) {
      var _ = gate.filters() ? builder.keep(gate.term()) : builder.check(gate.term());
    }
    for (int column = 0; column < input.size(); column++) {
      origins.put(input.get(column).exprId(), new Origin.Passed(column));
    }
  }

  Translation translate(Expression expression) {
    return feed.translator().translate(policy.unmarked(expression));
  }

  /** Adds an output, and gives its index. */
  int add(Expression expression, Term term) {
    builder.output(term);
    outputs.add(policy.unmarked(expression));
    raises |= term.raises();
    return outputs.size() - 1;
  }

  /** As {@link #add}, but an expression that is there already keeps its index. */
  int addOnce(Expression expression, Term term) {
    return outputOf.computeIfAbsent(expression.canonicalized(), _ -> add(expression, term));
  }

  int position(Attribute column) {
    return ((Origin.Passed) origin(column)).column();
  }

  /** Adds a string that {@link #project} can name. */
  void add(Alias alias, Translation.Chosen string) {
    int output = add(string.choice().index(), string.term());
    origins.put(
        alias.exprId(),
        new Origin.Chosen(output, string.term().raises(), string.choice().leaves()));
  }

  /** Adds an output that {@link #project} can name. */
  void add(Alias alias, Term term) {
    origins.put(alias.exprId(), new Origin.Computed(add(alias.child(), term), term.raises()));
  }

  /** Gives an input column another name that {@link #project} can use. */
  void rename(Alias alias, Attribute column) {
    origins.put(alias.exprId(), origin(column));
  }

  boolean isEmpty() {
    return outputs.isEmpty() && feed.gates().isEmpty();
  }

  /** Adds what Spark computes ahead for these expressions, where that can raise, as outputs. */
  void addShared(List<? extends Expression> expressions) {
    if (raises) {
      for (Feed.Gate shared : Shared.raising(expressions, this, policy)) {
        add(shared.expression(), shared.term());
      }
    }
  }

  /** Notes all that Spark evaluates for each row, in order, where only part of it is taken. */
  void setWhole(List<Expression> expressions) {
    if (raises) {
      whole = expressions.stream().filter(Catalyst::needsNoSetUp).map(policy::unmarked).toList();
    }
  }

  Kernel build() {
    List<Expression> gates = feed.gates().stream().map(Draft::condition).toList();
    BoundShape bound = builder.build();
    var code = new Kernel.Code(bound, feed.translator().measures(), sieve(bound), policy.pinned());
    return new Kernel(code, input, gates, List.copyOf(outputs), whole);
  }

  /** The operator for entries that are input columns, or aliases that were added or renamed. */
  KindlingProject project(List<? extends NamedExpression> entries) {
    List<NamedExpression> unmarked =
        entries.stream()
            .map(entry -> (NamedExpression) policy.unmarked((Expression) entry))
            .toList();
    List<Origin> from = entries.stream().map(this::origin).toList();
    return new KindlingProject(
        new KindlingProject.Projecting(build(), feed.condition(), unmarked, from), feed.source());
  }

  /** What the operator and those below it save, in nanoseconds a row. */
  int gain(Kernel kernel) {
    int gain = feed.gain();
    for (Node node : Objects.requireNonNull(kernel.code()).bound().shape().nodes()) {
      gain += node instanceof Node.Apply apply ? apply.function().cost() : 0;
    }
    return gain
        + Stream.concat(kernel.gates().stream(), outputs.stream()).mapToInt(Savings::of).sum();
  }

  private Kernel.Sieve sieve(BoundShape bound) {
    if (!readsMeasure(bound)) {
      return new Kernel.Sieve(null, Map.of());
    }
    ShapeBuilder numbers = new ShapeBuilder();
    Map<Integer, Boolean> tests = new HashMap<>();
    for (Feed.Gate gate : feed.gates()) {
      if (gate.term().raises()) {
        break;
      }
      Expression test = gate.expression() instanceof Not not ? not.child() : gate.expression();
      if (!readsMeasure(new ShapeBuilder().keep(gate.term()).build())) {
        if (!(test instanceof IsNotNull)) {
          numbers.keep(gate.term());
        }
      } else if (translate(test) instanceof Translation.Taken(Term.Column measure)) {
        tests.put(measure.source(), !(gate.expression() instanceof Not));
      }
    }
    BoundShape sieve = numbers.build();
    return new Kernel.Sieve(sieve.shape().gates().isEmpty() ? null : sieve, tests);
  }

  private boolean readsMeasure(BoundShape bound) {
    return bound.sources().stream().anyMatch(source -> source >= input.size());
  }

  private Origin origin(NamedExpression entry) {
    return Objects.requireNonNull(origins.get(entry.exprId()));
  }

  private static Expression condition(Feed.Gate gate) {
    Expression expression = gate.expression();
    return gate.filters() ? expression : new Or(new IsNull(expression), Literal.TrueLiteral());
  }
}
