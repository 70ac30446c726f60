package dev.kindling.operator.sort;

import dev.kindling.bridge.ValueTypes;
import dev.kindling.expression.BatchProcessor;
import dev.kindling.kernels.sort.SortField;
import dev.kindling.kernels.vector.FailingVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.plan.RuleContext;
import dev.kindling.spark.Catalyst;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;

/** An input's columns, followed by the keys and arguments that an operator computes from them. */
public final class Operands {
  private final List<Attribute> input;
  private final List<NamedExpression> columns;

  public Operands(List<Attribute> input) {
    this.input = List.copyOf(input);
    columns = new ArrayList<>(input);
  }

  /** Why rows cannot be put in this order, if they cannot. */
  public static Optional<String> whyUnordered(List<SortOrder> order) {
    return order.stream()
        .map(SortOrder::dataType)
        .filter(type -> !ValueTypes.ordersAsBytes(type))
        .findFirst()
        .map(type -> "ordering by a value of type " + type.sql() + " is not supported");
  }

  /** The column that holds this value. It is added if there is none. */
  public int columnOf(Expression value) {
    for (int i = 0; i < columns.size(); i++) {
      Expression held = columns.get(i) instanceof Alias alias ? alias.child() : input.get(i);
      if (held.semanticEquals(value)) {
        return i;
      }
    }
    columns.add(Catalyst.alias(value, "operand" + columns.size()));
    return columns.size() - 1;
  }

  public SortField fieldOf(SortOrder order) {
    return new SortField(
        columnOf(order.child()), order.isAscending(), order.nullOrdering() instanceof NullsFirst$);
  }

  public List<SortField> fieldsOf(List<SortOrder> order) {
    return order.stream().map(this::fieldOf).toList();
  }

  /** Fields for values that are only tested for equality. */
  public List<SortField> keyOf(List<Expression> values) {
    return values.stream().map(value -> new SortField(columnOf(value), true, true)).toList();
  }

  public List<ValueType> types() {
    return ValueTypes.of(columns.stream().map(NamedExpression::toAttribute).toList());
  }

  /** Gives all columns. An operand's errors wait in a {@link FailingVector}. */
  public BatchProcessor processor(RuleContext context) {
    return context.deferring(input, columns);
  }
}
