package dev.kindling.expression;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.FailingVector;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * Evaluates a row that has raised an error once more, output by output, and keeps the errors that
 * may wait.
 */
final class DeferredErrors {
  private final List<Expression> outputs;

  /** With a null in place of each deferred output. */
  private final UnsafeProjection eager;

  private final Map<Integer, UnsafeProjection> deferred = new TreeMap<>();
  private final UnsafeProjection toUnsafe;

  /** By output, and then by row. */
  private final Map<Integer, @Nullable Exception[]> errors = new HashMap<>();

  DeferredErrors(RowProgram program) {
    outputs = RowEvaluator.outputsAndHoisted(program);
    Seq<Attribute> input = Scala.seq(program.projected().attributes());
    List<Expression> others = new ArrayList<>(outputs);
    for (int output : program.deferred()) {
      Expression expression = outputs.get(output);
      deferred.put(output, RowEvaluator.projection(List.of(expression), input));
      others.set(output, new Literal(null, expression.dataType()));
    }
    eager = RowEvaluator.projection(others, input);
    toUnsafe =
        UnsafeProjection.create(
            outputs.stream().map(Expression::dataType).toArray(DataType[]::new));
  }

  void clear() {
    errors.clear();
  }

  /** The outputs of a row, which will be at this position, with nulls for those that failed. */
  InternalRow evaluate(InternalRow input, int position) {
    InternalRow others = eager.apply(input);
    @Nullable Object[] values = new Object[outputs.size()];
    Arrays.setAll(values, output -> others.get(output, outputs.get(output).dataType()));
    deferred.forEach(
        (output, projection) -> {
          try {
            values[output] = projection.apply(input).get(0, outputs.get(output).dataType());
          } catch (Exception e) {
            errors.computeIfAbsent(output, _ -> new Exception[Batch.MAX_ROWS])[position] = e;
          }
        });
    return toUnsafe.apply(new GenericInternalRow(values));
  }

  Batch attachTo(Batch computed) {
    Vector[] columns = new Vector[computed.width()];
    for (int i = 0; i < columns.length; i++) {
      @Nullable Exception[] failed = errors.get(i);
      columns[i] =
          failed == null ? computed.column(i) : new FailingVector(computed.column(i), failed);
    }
    return new Batch(computed.size(), columns);
  }
}
