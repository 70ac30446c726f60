package dev.kindling.operator.broadcast;

import dev.kindling.bridge.ValueTypes;
import dev.kindling.expression.BatchProcessor;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.plan.RuleContext;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.IntegralType;
import org.jspecify.annotations.Nullable;

/**
 * How one side of a join gets its keys.
 *
 * @param processor appends the keys that are not columns already; null if all are
 */
public record JoinKeys(KeyedColumns columns, @Nullable BatchProcessor processor) {

  public static JoinKeys of(List<Attribute> input, List<Expression> keys, RuleContext context) {
    List<Expression> outputs = new ArrayList<>(input);
    int[] positions = positions(input, keys);
    for (int k = 0; k < positions.length; k++) {
      if (positions[k] < 0) {
        positions[k] = outputs.size();
        outputs.add(keys.get(k));
      }
    }
    List<ValueType> types = outputs.stream().map(each -> ValueTypes.of(each.dataType())).toList();
    return new JoinKeys(
        new KeyedColumns(types, input.size(), positions),
        outputs.size() == input.size() ? null : context.projection(input, outputs));
  }

  /** Each key's position among the columns, or -1 if it has to be computed. */
  public static int[] positions(List<Attribute> input, List<Expression> keys) {
    List<ExprId> ids = input.stream().map(Attribute::exprId).toList();
    return keys.stream()
        .map(key -> keys.size() == 1 ? beforeWidening(key) : key)
        .mapToInt(key -> key instanceof Attribute column ? ids.indexOf(column.exprId()) : -1)
        .toArray();
  }

  /** Why rows cannot be matched by the bits of these keys, or null if they can. */
  public static @Nullable String obstacle(List<Expression> keys) {
    for (Expression key : keys) {
      if (!ValueTypes.comparesAsBytes(key.dataType())) {
        return "equal join keys of type " + key.dataType().sql() + " can have different bytes";
      }
    }
    return null;
  }

  public List<BatchProcessor> processors() {
    return processor == null ? List.of() : List.of(processor);
  }

  /** Vectors hold every integer as a long, and a table takes a lone key in any width. */
  private static Expression beforeWidening(Expression key) {
    return key instanceof Cast cast
            && cast.dataType() instanceof IntegralType to
            && cast.child().dataType() instanceof IntegralType from
            && from.defaultSize() <= to.defaultSize()
        ? beforeWidening(cast.child())
        : key;
  }
}
