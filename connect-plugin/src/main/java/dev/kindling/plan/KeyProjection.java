package dev.kindling.plan;

import dev.kindling.expression.BatchProcessor;
import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;

/** Spark computes an aggregate's keys in a projection below it. This puts them back. */
final class KeyProjection {
  private KeyProjection() {}

  /**
   * The outputs over the projection's input. Null unless they take each computed column as it is,
   * and share no subexpression with it: a shared one would be evaluated for more rows.
   */
  static @Nullable List<Expression> inline(
      BatchProcessor projection, List<Expression> outputs, List<Expression> alsoShared) {
    if (!projection.fallbacks().isEmpty() || !projection.spec().deferred().isEmpty()) {
      return null;
    }
    Map<ExprId, Alias> computed = new HashMap<>();
    Set<Expression> parts = new HashSet<>();
    for (Expression column : projection.spec().outputs()) {
      if (column instanceof Alias alias) {
        // One value of over 64 bits would send the aggregate's arguments to Spark's code too.
        if (alias.exists(part -> DecimalType.isByteArrayDecimalType(part.dataType()))) {
          return null;
        }
        computed.put(alias.exprId(), alias);
        parts.add(alias.toAttribute().canonicalized());
        addFunctions(alias.child(), parts);
      }
    }
    List<Expression> inlined = new ArrayList<>();
    List<Expression> others = new ArrayList<>();
    for (Expression output : outputs) {
      Alias key = output instanceof Attribute column ? computed.remove(column.exprId()) : null;
      inlined.add(key == null ? output : key);
      if (key == null) {
        others.add(output);
      }
    }
    boolean shares =
        Stream.concat(others.stream(), alsoShared.stream())
            .anyMatch(root -> root.exists(part -> parts.contains(part.canonicalized())));
    return shares || !computed.isEmpty() ? null : inlined;
  }

  private static void addFunctions(Expression root, Set<Expression> into) {
    if (root.children().nonEmpty()) {
      into.add(root.canonicalized());
      Scala.list(root.children()).forEach(child -> addFunctions(child, into));
    }
  }
}
