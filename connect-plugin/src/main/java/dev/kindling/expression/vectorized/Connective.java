package dev.kindling.expression.vectorized;

import dev.kindling.kernels.Evaluator;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import java.util.Arrays;

/**
 * {@code AND} or {@code OR}. The right side sees only the rows that the left one leaves open.
 *
 * @param decisive the value that decides alone: true for {@code OR}
 */
record Connective(VectorExpression left, VectorExpression right, boolean decisive)
    implements VectorExpression {
  @Override
  public Evaluator open() {
    Evaluator first = left.open();
    Evaluator second = right.open();
    return rows -> {
      Vector lefts = first.evaluate(rows);
      long[] decided = VectorExpression.rowsWith(lefts, decisive);
      long[] valid = new long[Block.WORDS];
      Bits.setFirst(valid, rows.size());
      long[] undecided = new long[Block.WORDS];
      Arrays.setAll(undecided, word -> valid[word] & ~decided[word]);
      Selection open = Selection.of(undecided);
      long[] values = new long[rows.size()];
      Arrays.fill(values, decisive ? 1 : 0);
      if (open.count() > 0) {
        FlatVector rights = second.evaluate(VectorExpression.narrow(rows, open)).flat();
        for (int i = 0; i < open.count(); i++) {
          int row = open.rows()[i];
          values[row] = rights.values()[i] & 1;
          boolean decides = (values[row] == 1) == decisive;
          Bits.set(valid, row, !rights.isNull(i) && (decides || !lefts.isNull(row)));
        }
      }
      return new FlatVector(
          ValueType.BOOLEAN,
          values.length,
          values,
          Bits.allSet(valid, values.length) ? null : valid);
    };
  }
}
