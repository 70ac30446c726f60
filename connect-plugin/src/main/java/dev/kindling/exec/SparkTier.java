package dev.kindling.exec;

import dev.kindling.columns.Values;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import dev.kindling.rowpath.slots.Slots;
import dev.kindling.support.Scala;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MutableProjection;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.SpecificInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Tuple2;
import scala.collection.immutable.Seq;

/** Evaluates a block row by row with Spark's own generated code, into a kernel's kind of result. */
final class SparkTier {
  private final Kernel kernel;
  private final @Nullable BasePredicate filter;
  private final @Nullable MutableProjection projection;

  private final InternalRow computed;
  private final OutputBlock[] columns;
  private final long[] selected = new long[Block.WORDS];

  SparkTier(Kernel kernel) {
    this.kernel = kernel;
    Seq<Attribute> input = Scala.seq(kernel.input());
    filter =
        kernel.gates().isEmpty()
            ? null
            : org.apache.spark.sql.catalyst.expressions.Predicate$.MODULE$.create(
                Slots.in(allInTurn(kernel.gates())), input);
    DataType[] types = kernel.outputs().stream().map(Expression::dataType).toArray(DataType[]::new);
    computed = new SpecificInternalRow(Scala.seq(List.of(types)));
    List<Expression> slotted = kernel.outputs().stream().map(Slots::in).toList();
    projection =
        slotted.isEmpty()
            ? null
            : MutableProjection.create(Scala.seq(slotted), input).target(computed);
    columns = Stream.of(types).map(OutputBlock::new).toArray(OutputBlock[]::new);
  }

  List<Values> outputs() {
    return Stream.of(columns).map(OutputBlock::values).toList();
  }

  /** The rows that passed. After an error, those before the row that raised it. */
  long[] selected() {
    return selected;
  }

  void run(ColumnarBatch batch, int from, int rows) {
    Arrays.fill(selected, 0);
    Stream.of(columns).forEach(OutputBlock::clear);
    for (int row = 0; row < rows; row++) {
      InternalRow input = batch.getRow(from + row);
      if (filter == null || filter.eval(input)) {
        if (projection != null) {
          project(projection, input);
          store(row);
        }
        Bits.set(selected, row, true);
      }
    }
  }

  private void project(MutableProjection outputs, InternalRow input) {
    try {
      var _ = outputs.apply(input);
    } catch (RuntimeException e) {
      // Throws instead, if an output that Spark computes would have failed earlier in this row.
      var _ =
          MutableProjection.create(Scala.seq(kernel.whole()), Scala.seq(kernel.input()))
              .apply(input);
      throw e;
    }
  }

  private void store(int row) {
    for (int i = 0; i < columns.length; i++) {
      columns[i].store(computed, i, row);
    }
  }

  /** Unlike {@code AND}, and like Spark's filter, it stops at a condition that is null. */
  private static Expression allInTurn(List<Expression> conditions) {
    if (conditions.size() == 1) {
      return conditions.getFirst();
    }
    List<Tuple2<Expression, Expression>> failures = new ArrayList<>();
    for (Expression condition : conditions) {
      Expression fails = new Not(new EqualNullSafe(condition, Literal.TrueLiteral()));
      failures.add(new Tuple2<>(fails, Literal.FalseLiteral()));
    }
    return new CaseWhen(Scala.seq(failures), Option.apply(Literal.TrueLiteral()));
  }
}
