package dev.kindling.exec;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.shape.Shape;
import dev.kindling.slots.Slots;
import dev.kindling.support.Scala;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.ShortType;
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
  private final DataType[] types;
  private final InternalRow computed;
  private final Column[] columns;
  private final long[] selected = new long[Block.WORDS];

  SparkTier(Kernel kernel) {
    this.kernel = kernel;
    Seq<Attribute> input = Scala.seq(kernel.input());
    filter =
        kernel.gates().isEmpty()
            ? null
            : org.apache.spark.sql.catalyst.expressions.Predicate$.MODULE$.create(
                Slots.in(allInTurn(kernel.gates())), input);
    types = kernel.outputs().stream().map(Expression::dataType).toArray(DataType[]::new);
    computed = new SpecificInternalRow(Scala.seq(List.of(types)));
    List<Expression> slotted = kernel.outputs().stream().map(Slots::in).toList();
    projection =
        slotted.isEmpty()
            ? null
            : MutableProjection.create(Scala.seq(slotted), input).target(computed);
    Shape shape = kernel.bound().shape();
    columns =
        shape.outputs().stream()
            .map(node -> new Column(shape.nodes().get(node).lane()))
            .toArray(Column[]::new);
  }

  List<Column> outputs() {
    return List.of(columns);
  }

  /** The rows that passed. After an error, those before the row that raised it. */
  long[] selected() {
    return selected;
  }

  void run(ColumnarBatch batch, int from, int rows) {
    Arrays.fill(selected, 0);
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
      Column column = columns[i];
      Bits.set(column.valid(), row, !computed.isNullAt(i));
      switch (column.lane()) {
        case BOOL -> Bits.set(column.bits(), row, computed.getBoolean(i));
        case INT -> column.ints()[row] = intAt(i);
        case LONG -> column.longs()[row] = computed.getLong(i);
        case DOUBLE -> column.doubles()[row] = computed.getDouble(i);
      }
    }
  }

  private int intAt(int field) {
    if (types[field] instanceof ByteType) {
      return computed.getByte(field);
    }
    return types[field] instanceof ShortType ? computed.getShort(field) : computed.getInt(field);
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
