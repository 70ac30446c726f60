package dev.kindling.operator.generate;

import dev.kindling.bridge.ColumnType;
import dev.kindling.bridge.ValueTypes;
import dev.kindling.exec.Tasks;
import dev.kindling.expression.BatchProcessor;
import dev.kindling.operator.expand.InterleavedProjections;
import dev.kindling.plan.Decision;
import dev.kindling.plan.OperatorRule;
import dev.kindling.plan.RuleContext;
import dev.kindling.spark.Catalyst;
import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.CreateArray;
import org.apache.spark.sql.catalyst.expressions.ExplodeBase;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Inline;
import org.apache.spark.sql.catalyst.expressions.JsonTuple;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Stack;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Plans {@link GenerateExec}. */
public final class GenerateRule implements OperatorRule<GenerateExec> {
  /** Spark's loop is tight too. The gain is mostly in the transitions that it spares. */
  private static final int GAIN = 4;

  @Override
  public Class<GenerateExec> target() {
    return GenerateExec.class;
  }

  @Override
  public Decision plan(GenerateExec node, RuleContext context) {
    List<NamedExpression> values = new ArrayList<>(Scala.list(node.requiredChildOutput()));
    Expression generator = (Expression) node.generator();
    Tasks.Stage rows =
        switch (generator) {
          case Stack stack -> {
            List<Expression> arguments = List.copyOf(Scala.list(stack.children()));
            int count = (Integer) arguments.getFirst().eval(InternalRow.empty());
            yield listed(node, count, arguments.subList(1, arguments.size()), values);
          }
          case ExplodeBase explode
              when explode.child() instanceof CreateArray array && array.children().nonEmpty() ->
              listed(node, array.children().size(), cells(array, explode.position()), values);
          case ExplodeBase explode ->
              unnested(node, explode.child(), explode.position(), false, values);
          case Inline inline -> unnested(node, inline.child(), false, true, values);
          case JsonTuple tuple -> jsonFields(tuple, values);
          default -> null;
        };
    if (rows == null) {
      return Decision.decline("no kernel for " + Catalyst.sqlName(generator));
    }
    BatchProcessor processor =
        context.deferring(List.copyOf(Scala.list(node.child().output())), values);
    return Decision.accept(context.over(new GenerateOperator(node, processor, rows)), GAIN);
  }

  /** Adds the arguments to the values that the operator computes. */
  private static Tasks.Stage jsonFields(JsonTuple function, List<NamedExpression> values) {
    int repeated = values.size();
    List<Expression> bound = new ArrayList<>();
    for (Expression argument : Scala.list(function.children())) {
      bound.add(
          argument instanceof Literal
              ? argument
              : new BoundReference(bound.size(), argument.dataType(), true));
      values.add(named(argument));
    }
    return new JsonFields(function.copy(Scala.seq(bound)), repeated);
  }

  /** Adds the collection to the values that the operator computes. */
  private static Tasks.Stage unnested(
      GenerateExec node,
      Expression collection,
      boolean numbered,
      boolean inlined,
      List<NamedExpression> values) {
    values.add(named(collection));
    return new Unnest(ColumnType.of(collection.dataType()), node.outer(), numbered, inlined);
  }

  /**
   * For a generator whose rows are written out in the query, so that no array is built. It adds
   * their cells to the values that the operator computes.
   *
   * @param cells row by row; those that are missing at the end are null
   */
  private static Tasks.Stage listed(
      GenerateExec node, int rows, List<Expression> cells, List<NamedExpression> values) {
    int repeated = values.size();
    List<DataType> types = ValueTypes.dataTypes(Scala.list(node.generatorOutput()));
    int[][] projections = new int[rows][repeated + types.size()];
    Iterator<Expression> next = cells.iterator();
    for (int[] projection : projections) {
      Arrays.setAll(projection, column -> column);
      for (int field = 0; field < types.size(); field++) {
        projection[repeated + field] = values.size();
        values.add(named(next.hasNext() ? next.next() : new Literal(null, types.get(field))));
      }
    }
    return input -> new InterleavedProjections(input, projections);
  }

  private static List<Expression> cells(CreateArray array, boolean numbered) {
    List<Expression> cells = new ArrayList<>();
    int position = 0;
    for (Expression element : Scala.list(array.children())) {
      if (numbered) {
        cells.add(new Literal(position++, DataTypes.IntegerType));
      }
      cells.add(element);
    }
    return cells;
  }

  private static NamedExpression named(Expression value) {
    return value instanceof Attribute column ? column : Catalyst.alias(value, "generated");
  }
}
