package dev.kindling.driver;

import dev.kindling.rowpath.slots.Slots;
import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.InterpretedUnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.package$;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.util.Utils;

/** The final step of an ungrouped aggregate. It sees one row a partition, so it is interpreted. */
final class Merge {
  private Merge() {}

  /** The aggregate's one row. The buffers' order decides how a floating sum rounds. */
  static InternalRow of(HashAggregateExec aggregate, List<InternalRow> buffers) {
    List<Expression> initial = new ArrayList<>();
    List<Expression> merge = new ArrayList<>();
    List<Expression> finish = new ArrayList<>();
    List<Attribute> running = new ArrayList<>();
    List<Attribute> incoming = new ArrayList<>();
    for (var call : Scala.list(aggregate.aggregateExpressions())) {
      var function = (DeclarativeAggregate) call.aggregateFunction();
      initial.addAll(Scala.list(function.initialValues()));
      merge.addAll(Scala.list(function.mergeExpressions()));
      finish.add(function.evaluateExpression());
      running.addAll(Scala.list(function.aggBufferAttributes()));
      incoming.addAll(Scala.list(function.inputAggBufferAttributes()));
    }
    List<Attribute> both = new ArrayList<>(running);
    both.addAll(incoming);
    List<Expression> step = bind(merge, both);

    InternalRow state = evaluate(initial, InternalRow.empty());
    for (InternalRow buffer : buffers) {
      state = evaluate(step, new JoinedRow(state, buffer));
    }
    return results(aggregate).apply(evaluate(bind(finish, running), state));
  }

  /** Anything computed from the aggregates is generated, as in Spark, for the same errors. */
  private static UnsafeProjection results(HashAggregateExec aggregate) {
    List<Expression> named =
        Scala.list(aggregate.resultExpressions()).stream().map(Expression.class::cast).toList();
    List<Expression> results = bind(named, Scala.list(aggregate.aggregateAttributes()));
    return results.stream().allMatch(Merge::isColumn)
        ? InterpretedUnsafeProjection.createProjection(Scala.seq(results))
        : generate(results.stream().map(Slots::in).toList());
  }

  /**
   * Spark keys its classes by the thread's loader, and each Connect client has its own. These
   * expressions are all Spark's, so one class may serve every client.
   */
  private static UnsafeProjection generate(List<Expression> results) {
    return Utils.withContextClassLoader(
        Merge.class.getClassLoader(), () -> UnsafeProjection.create(Scala.seq(results)));
  }

  private static boolean isColumn(Expression result) {
    return (result instanceof Alias alias ? alias.child() : result) instanceof BoundReference;
  }

  private static List<Expression> bind(List<Expression> expressions, List<Attribute> input) {
    var attributes = package$.MODULE$.AttributeSeq(Scala.seq(input));
    return expressions.stream()
        .map(e -> BindReferences.bindReference(e, attributes, false))
        .toList();
  }

  private static InternalRow evaluate(List<Expression> expressions, InternalRow input) {
    return new GenericInternalRow(expressions.stream().map(e -> e.eval(input)).toArray());
  }
}
