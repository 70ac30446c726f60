package dev.kindling.expression.vectorized;

import dev.kindling.bridge.ColumnType;
import dev.kindling.bridge.ValueTypes;
import dev.kindling.expression.BatchProcessor;
import dev.kindling.expression.ProcessorSpec;
import dev.kindling.expression.scalar.FastPath;
import dev.kindling.expression.translate.Translation;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.spark.Catalyst;
import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.types.DateType;

/**
 * Turns a processor's expressions into a {@link VectorProgram}. A node may see more rows than it
 * would in Spark's code, but never fewer, so that it fails wherever Spark would.
 */
public final class VectorCompiler {
  /** Planning a larger expression node by node would take too long. */
  private static final int MAX_NODES = 1000;

  /** Planning takes time for each node below each node, and sending a task recurses as deep. */
  private static final int MAX_DEPTH = 64;

  /** What boxing a routine's arguments and result costs, in nanoseconds a row. */
  private static final int BOXING = 8;

  /** Plans a processor that is one kernel, or else all Spark's generated code. */
  private final Function<ProcessorSpec, BatchProcessor> processors;

  /** The input, and then the common subexpressions. */
  private final List<Attribute> columns;

  /** By canonical form. */
  private final Map<Expression, Attribute> common = new HashMap<>();

  /** Those of each common subexpression, which count for whatever reads it. */
  private final Map<Attribute, List<String>> commonReasons = new HashMap<>();

  private final List<VectorProgram.Step> steps = new ArrayList<>();
  private final List<VectorExpression> outputs = new ArrayList<>();
  private final Set<String> reasons = new LinkedHashSet<>();
  private int gain;
  private boolean hasFastPath;
  private boolean callsSpark;
  private boolean onlyGenerated = true;

  public VectorCompiler(List<Attribute> input, Function<ProcessorSpec, BatchProcessor> processors) {
    this.processors = processors;
    columns = new ArrayList<>(input);
  }

  /** Each of these gives the reasons for which Spark's code computes a part of the expression. */
  public List<String> addConjunct(Expression conjunct) {
    steps.add(new VectorProgram.Step(root(conjunct), true));
    return List.copyOf(reasons);
  }

  public List<String> addOutput(Expression output) {
    outputs.add(root(output));
    return List.copyOf(reasons);
  }

  /** Evaluates it for every row that has passed so far. What is added later reads the result. */
  public void addCommon(Expression expression) {
    if (common.containsKey(expression.canonicalized())
        || !ValueTypes.supports(expression.dataType())) {
      return;
    }
    steps.add(new VectorProgram.Step(root(expression), false));
    columns.add(Cut.columnFor(expression));
    common.put(expression.canonicalized(), columns.getLast());
    commonReasons.put(columns.getLast(), List.copyOf(reasons));
  }

  /** Against Spark's generated code, in nanoseconds a row. */
  public int gain() {
    return gain;
  }

  /** Whether no part runs in columns, so that one generated class would do better. */
  public boolean isAllGenerated() {
    return onlyGenerated;
  }

  public VectorProgram program() {
    return new VectorProgram(List.copyOf(steps), List.copyOf(outputs), hasFastPath, callsSpark);
  }

  private VectorExpression root(Expression whole) {
    reasons.clear();
    Expression expression =
        common.isEmpty()
            ? whole
            : whole.transformDown(
                Scala.rule(
                    node -> {
                      Attribute column = common.get(node.canonicalized());
                      return column == null ? node : column;
                    }));
    Cut.columns(expression)
        .forEach(read -> reasons.addAll(commonReasons.getOrDefault(read, List.of())));
    if (expression.height() > MAX_DEPTH
        || Catalyst.size(expression) > MAX_NODES
        || expression.exists(Routines::needsGeneratedCode)) {
      return processor(expression, Cut.columns(expression), new Scope(columns, false));
    }
    onlyGenerated &= expression instanceof Attribute;
    Scope scope = new Scope(columns, true);
    return node(expression.transformUp(Scala.rule(scope::withInputsNullability)), scope);
  }

  /**
   * The columns of the batch that a node gets.
   *
   * @param perEntry whether a {@link PerEntry} is still worth having
   */
  private record Scope(List<Attribute> columns, boolean perEntry) {
    int position(Attribute column) {
      for (int i = 0; i < columns.size(); i++) {
        if (columns.get(i).exprId().equals(column.exprId())) {
          return i;
        }
      }
      throw new IllegalArgumentException(column + " is not in its operator's input");
    }

    /** As in Spark's binding, a reference cannot deny the nulls that the input's column admits. */
    Expression withInputsNullability(Expression node) {
      return node instanceof Attribute column
              && !column.nullable()
              && columns.get(position(column)).nullable()
          ? column.withNullability(true)
          : node;
    }
  }

  private VectorExpression node(Expression expression, Scope scope) {
    Expression same = Routines.sameValue(expression);
    if (same != null) {
      return node(same, scope);
    }
    if (expression instanceof Attribute column) {
      return new VectorExpression.Input(scope.position(column));
    }
    if (expression instanceof Literal literal) {
      return new VectorExpression.Constant(literal);
    }
    // Cutting up what is too large for a kernel would emit each of its parts to find out.
    if (!(Routines.translate(expression) instanceof Translation.Declined declined)
        || declined.isTooLarge()) {
      return processor(expression, Cut.columns(expression), scope);
    }
    ValueType type = ValueTypes.of(expression.dataType());
    List<Expression> read = Cut.columns(expression);
    if (scope.perEntry && read.size() == 1 && read.getFirst() instanceof Attribute column) {
      return new PerEntry(
          scope.position(column),
          column.dataType() instanceof DateType,
          node(expression, new Scope(List.of(column), false)),
          type);
    }
    return switch (expression) {
      case And e -> new Connective(node(e.left(), scope), node(e.right(), scope), false);
      case Or e -> new Connective(node(e.left(), scope), node(e.right(), scope), true);
      case If _, CaseWhen _, Coalesce _ -> new Branches(branches(expression, scope), type);
      default -> call(expression, scope);
    };
  }

  /**
   * The children of a {@code CASE} or an {@code if} are tests and values in turn, then the else.
   */
  private List<Branches.Branch> branches(Expression conditional, Scope scope) {
    List<VectorExpression> parts = nodes(Scala.list(conditional.children()), scope);
    List<Branches.Branch> branches = new ArrayList<>();
    for (int i = 0; i < parts.size(); ) {
      boolean tested = !(conditional instanceof Coalesce) && i + 1 < parts.size();
      branches.add(new Branches.Branch(tested ? parts.get(i++) : null, parts.get(i++)));
    }
    return branches;
  }

  private VectorExpression call(Expression function, Scope scope) {
    List<Expression> arguments = Routines.arguments(function);
    String reason = Routines.whyNoKernel(Cut.forColumns(function, arguments).top());
    if (reason == null) {
      List<Expression> deep = Routines.belowKernel(function);
      boolean fuses = Routines.whyNoKernel(Cut.forColumns(function, deep).top()) == null;
      return processor(function, fuses ? deep : arguments, scope);
    }
    FastPath fast =
        function.children().forall(child -> ValueTypes.supports(child.dataType()))
            ? FastPath.of(function)
            : null;
    if (fast == null) {
      reasons.add(reason);
      callsSpark = true;
      gain -= BOXING;
    } else {
      arguments = fast.arguments();
      hasFastPath = true;
      gain += fast.gain();
    }
    return new FunctionCall(
        Cut.forRow(function, arguments).top(),
        nodes(arguments, scope),
        ColumnType.of(ValueTypes.dataTypes(arguments)),
        fast != null);
  }

  private VectorExpression processor(Expression expression, List<Expression> parts, Scope scope) {
    Cut<Attribute> cut = Cut.forColumns(expression, parts);
    BatchProcessor processor =
        processors.apply(
            new ProcessorSpec(cut.standIns(), List.of(), List.of(cut.top()), Set.of(), List.of()));
    processor.fallbacks().forEach(fallback -> reasons.add(fallback.reason()));
    callsSpark |= processor.shape() == null;
    gain += processor.gain();
    return new VectorExpression.ProcessorCall(
        processor.bind(List.of(), null), nodes(cut.parts(), scope));
  }

  private List<VectorExpression> nodes(List<Expression> expressions, Scope scope) {
    return expressions.stream().map(each -> node(each, scope)).toList();
  }
}
