package dev.kindling.expression.vectorized;

import dev.kindling.bridge.CatalystValues;
import dev.kindling.expression.BoundProcessor;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.Vector;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Literal;

/** A node of the tree, as it is sent to tasks. */
interface VectorExpression extends Serializable {
  /** The node's state in one task. */
  interface Evaluator {
    /**
     * A value for each row, of which there is one at least. It is good until the next call. Any
     * exception means only that Spark's code must take the batch.
     */
    Vector evaluate(Batch rows);
  }

  Evaluator open();

  record Input(int column) implements VectorExpression {
    @Override
    public Evaluator open() {
      return rows -> rows.column(column).load();
    }
  }

  record Constant(Literal literal) implements VectorExpression {
    @Override
    public Evaluator open() {
      Vector entry = CatalystValues.entry(literal);
      return rows -> DictionaryVector.constant(entry, rows.size());
    }
  }

  /** A kernel, or Spark's generated code, over arguments that other nodes compute. */
  record ProcessorCall(BoundProcessor processor, List<VectorExpression> arguments)
      implements VectorExpression {
    @Override
    public Evaluator open() {
      UnaryOperator<Batch> input = openAll(arguments);
      UnaryOperator<Batch> projection = processor.wholeBatches();
      return rows -> projection.apply(input.apply(rows)).column(0).load();
    }
  }

  /** Gives a batch with a column for each expression. */
  static UnaryOperator<Batch> openAll(List<VectorExpression> expressions) {
    List<Evaluator> evaluators = expressions.stream().map(VectorExpression::open).toList();
    return rows -> {
      Vector[] columns = new Vector[evaluators.size()];
      Arrays.setAll(columns, i -> evaluators.get(i).evaluate(rows));
      return new Batch(rows.size(), columns);
    };
  }

  /** The selected rows, which ascend. */
  static Batch narrow(Batch rows, Selection selection) {
    return selection.count() == rows.size() ? rows : rows.select(selection);
  }

  /** The rows of a boolean vector that hold this value, and are not null. */
  static long[] rowsWith(Vector truths, boolean value) {
    FlatVector flat = truths.flat();
    long[] rows = new long[Block.WORDS];
    Bits.copy(flat.validity(), 0, flat.size(), rows);
    long[] values = flat.values();
    for (int word = 0; word < Block.WORDS; word++) {
      long set = 0;
      int first = word * Long.SIZE;
      for (int row = first; row < Math.min(flat.size(), first + Long.SIZE); row++) {
        set |= ((values[row] & 1) ^ (value ? 0 : 1)) << row;
      }
      rows[word] &= set;
    }
    return rows;
  }
}
