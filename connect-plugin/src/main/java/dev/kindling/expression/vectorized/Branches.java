package dev.kindling.expression.vectorized;

import dev.kindling.kernels.Evaluator;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.kernels.vector.VectorBuilder;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code CASE}, {@code if} and {@code coalesce}. Each part sees only the rows that reach it.
 *
 * @param branches in order; a row that none takes is null
 */
record Branches(List<Branch> branches, ValueType type) implements VectorExpression {
  /** With no test, it takes the rows whose value is not null. */
  record Branch(@Nullable VectorExpression test, VectorExpression value) implements Serializable {}

  private record Opened(@Nullable Evaluator test, Evaluator value) {}

  @Override
  public Evaluator open() {
    List<Opened> opened =
        branches.stream()
            .map(it -> new Opened(it.test == null ? null : it.test.open(), it.value.open()))
            .toList();
    VectorBuilder pieces = new VectorBuilder(type);
    return rows -> evaluate(opened, pieces, rows);
  }

  /** The branches' values are laid end to end after one null, and then gathered by row. */
  private static Vector evaluate(List<Opened> branches, VectorBuilder pieces, Batch rows) {
    pieces.clear();
    pieces.appendNull();
    int[] places = new int[rows.size()];
    long[] pending = new long[Block.WORDS];
    Bits.setFirst(pending, rows.size());
    Selection left = Selection.of(pending);
    for (Opened branch : branches) {
      Selection reached = left;
      if (branch.test != null) {
        Vector truths = branch.test.evaluate(VectorExpression.narrow(rows, left));
        Selection held = Selection.of(VectorExpression.rowsWith(truths, true));
        reached = new Selection(held.gather(left.rows()), held.count());
      }
      if (reached.count() == 0) {
        continue;
      }
      Vector values = branch.value.evaluate(VectorExpression.narrow(rows, reached));
      if (reached.count() == rows.size() && (branch.test != null || values.validity() == null)) {
        return values;
      }
      for (int i = 0; i < reached.count(); i++) {
        if (branch.test != null || !values.isNull(i)) {
          places[reached.rows()[i]] = pieces.size() + i;
          Bits.set(pending, reached.rows()[i], false);
        }
      }
      FunctionCall.checkSize(
          pieces.stringBytes() + new Batch(values.size(), values).stringBytes(0, values.size()));
      pieces.append(values);
      left = Selection.of(pending);
      if (left.count() == 0) {
        break;
      }
    }
    return pieces.build().gather(new Selection(places, places.length));
  }
}
