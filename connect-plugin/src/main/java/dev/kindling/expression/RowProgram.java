package dev.kindling.expression;

import dev.kindling.rowpath.slots.OriginHolder;
import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * Expressions for Spark's own code to evaluate, a row at a time.
 *
 * @param tested the columns that the conjuncts read
 * @param projected those that the outputs read, which are loaded only for the rows that pass
 * @param deferred the positions of the outputs whose errors wait until the value is used
 * @param hoisted the common subexpressions, which Spark evaluates for every row even so
 */
record RowProgram(
    Columns tested,
    List<Expression> conjuncts,
    Columns projected,
    List<Expression> outputs,
    Set<Integer> deferred,
    List<Expression> hoisted)
    implements Serializable {

  /** Some attributes, and where each is in a batch. */
  record Columns(List<Attribute> attributes, List<Integer> positions) implements Serializable {
    static Columns readBy(Stream<Expression> roots, List<Attribute> all) {
      Set<ExprId> read = new HashSet<>();
      roots.forEach(root -> root.references().foreach(column -> read.add(column.exprId())));
      List<Integer> positions =
          IntStream.range(0, all.size())
              .filter(i -> read.remove(all.get(i).exprId()))
              .boxed()
              .toList();
      return new Columns(positions.stream().map(all::get).toList(), positions);
    }
  }

  static RowProgram of(
      List<Attribute> columns,
      List<Expression> conjuncts,
      List<Expression> outputs,
      Set<Integer> deferred,
      List<Expression> hoisted) {
    return new RowProgram(
        Columns.readBy(conjuncts.stream(), columns),
        withOrigins(conjuncts),
        Columns.readBy(Stream.concat(outputs.stream(), hoisted.stream()), columns),
        withOrigins(outputs),
        Set.copyOf(deferred),
        withOrigins(hoisted));
  }

  /** Code is generated on the executors, and its errors quote the query. */
  private static List<Expression> withOrigins(List<Expression> expressions) {
    return expressions.stream().map(OriginHolder::in).toList();
  }
}
