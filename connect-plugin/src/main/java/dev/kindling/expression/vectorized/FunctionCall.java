package dev.kindling.expression.vectorized;

import dev.kindling.bridge.CatalystValues;
import dev.kindling.bridge.ColumnType;
import dev.kindling.bridge.ValueAppender;
import dev.kindling.expression.scalar.FastPath;
import dev.kindling.kernels.Evaluator;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.kernels.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.jspecify.annotations.Nullable;

/**
 * One of Catalyst's functions in a loop over the rows: its {@link FastPath} where that takes a row,
 * and else its own {@code eval}.
 *
 * @param function reads its arguments from a row, by {@link BoundReference}s
 * @param types those of the arguments
 * @param fast whether the arguments are those of a fast path, in its order
 */
record FunctionCall(
    Expression function, List<VectorExpression> arguments, List<ColumnType> types, boolean fast)
    implements VectorExpression {
  /** Past this, Spark's code takes the batch, and cuts it into several. */
  static final int MAX_BYTES = 4 * Batch.MAX_BYTES;

  @Override
  public Evaluator open() {
    return new Loop(this);
  }

  /** Throws if values are too large to be made for a whole batch. */
  static void checkSize(long bytes) {
    if (bytes > MAX_BYTES) {
      throw new IllegalStateException("the values outgrow a batch");
    }
  }

  private static final class Loop implements Evaluator {
    private final List<ColumnType> types;
    private final UnaryOperator<Batch> arguments;
    private final Expression function;
    private final @Nullable FastPath fast;
    private final ValueAppender appender;
    private final VectorBuilder out;
    private final GenericInternalRow values;
    private final GenericInternalRow result = new GenericInternalRow(1);

    Loop(FunctionCall call) {
      types = call.types;
      arguments = VectorExpression.openAll(call.arguments);
      function = call.function.freshCopyIfContainsStatefulExpression();
      fast = call.fast ? FastPath.of(function) : null;
      ColumnType type = ColumnType.of(function.dataType());
      appender = new ValueAppender(type);
      out = new VectorBuilder(type.valueType());
      values = new GenericInternalRow(types.size());
    }

    @Override
    public Vector evaluate(Batch rows) {
      Batch input = arguments.apply(rows);
      out.clear();
      out.reserve(rows.size());
      FastPath.RowFunction own = fast == null ? null : fast.binder().bind(input);
      List<IntFunction<@Nullable Object>> views = null;
      for (int row = 0; row < rows.size(); row++) {
        checkSize(out.stringBytes());
        if (own == null || !own.append(row, out)) {
          views = views == null ? views(input) : views;
          askSpark(views, row);
        }
      }
      return out.build();
    }

    private List<IntFunction<@Nullable Object>> views(Batch input) {
      List<IntFunction<@Nullable Object>> views = new ArrayList<>();
      for (int i = 0; i < types.size(); i++) {
        views.add(CatalystValues.views(input.column(i), types.get(i)));
      }
      return views;
    }

    private void askSpark(List<IntFunction<@Nullable Object>> views, int row) {
      for (int i = 0; i < views.size(); i++) {
        values.update(i, views.get(i).apply(row));
      }
      result.update(0, function.eval(values));
      appender.append(out, result, 0);
    }
  }
}
