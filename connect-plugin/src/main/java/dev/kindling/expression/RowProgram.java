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
 * @param positions where each of the input's attributes is in a batch
 * @param deferred the positions of the outputs whose errors wait until the value is used
 * @param hoisted the common subexpressions, which Spark evaluates for every row even so
 */
record RowProgram(
    List<Attribute> input,
    List<Integer> positions,
    List<Expression> conjuncts,
    List<Expression> outputs,
    Set<Integer> deferred,
    List<Expression> hoisted)
    implements Serializable {

  /** Over those of a batch's columns that the expressions read. */
  static RowProgram of(
      List<Attribute> columns,
      List<Expression> conjuncts,
      List<Expression> outputs,
      Set<Integer> deferred,
      List<Expression> hoisted) {
    Set<ExprId> read = new HashSet<>();
    Stream.of(conjuncts, outputs, hoisted)
        .flatMap(List::stream)
        .forEach(root -> root.references().foreach(column -> read.add(column.exprId())));
    List<Integer> positions =
        IntStream.range(0, columns.size())
            .filter(i -> read.remove(columns.get(i).exprId()))
            .boxed()
            .toList();
    return new RowProgram(
        positions.stream().map(columns::get).toList(),
        positions,
        withOrigins(conjuncts),
        withOrigins(outputs),
        Set.copyOf(deferred),
        withOrigins(hoisted));
  }

  /** Code is generated on the executors, and its errors quote the query. */
  private static List<Expression> withOrigins(List<Expression> expressions) {
    return expressions.stream().map(OriginHolder::in).toList();
  }
}
