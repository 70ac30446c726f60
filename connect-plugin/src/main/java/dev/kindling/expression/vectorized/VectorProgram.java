package dev.kindling.expression.vectorized;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.Vector;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/** The conjuncts and outputs that a processor's kernel leaves, as its tasks get them. */
public final class VectorProgram implements Serializable {
  private static final long serialVersionUID = 1;

  /** A conjunct, or else a common subexpression, which later steps read as a further column. */
  record Step(VectorExpression expression, boolean filters) implements Serializable {}

  /** The program in one task. */
  public interface Runner {
    /**
     * The outputs of the rows that pass. Any exception means only that Spark's code must take the
     * batch.
     *
     * @param selected a block's bitmap of the rows to try, from which it clears those that fail
     */
    Batch run(Batch batch, long[] selected);
  }

  private final List<Step> steps;
  private final List<VectorExpression> outputs;
  private final boolean hasFastPath;
  private final boolean callsSpark;

  VectorProgram(
      List<Step> steps, List<VectorExpression> outputs, boolean hasFastPath, boolean callsSpark) {
    this.steps = steps;
    this.outputs = outputs;
    this.hasFastPath = hasFastPath;
    this.callsSpark = callsSpark;
  }

  public boolean hasFastPath() {
    return hasFastPath;
  }

  /** Whether some function has only Spark's routine. */
  public boolean callsSpark() {
    return callsSpark;
  }

  public Runner open() {
    List<VectorExpression.Evaluator> evaluators =
        steps.stream().map(step -> step.expression.open()).toList();
    UnaryOperator<Batch> projection = VectorExpression.openAll(outputs);
    return (batch, selected) -> {
      Selection live = Selection.of(selected);
      Batch rows = VectorExpression.narrow(batch, live);
      for (int i = 0; i < steps.size() && rows.size() > 0; i++) {
        Vector values = evaluators.get(i).evaluate(rows);
        if (steps.get(i).filters) {
          Selection passed = Selection.of(VectorExpression.rowsWith(values, true));
          rows = VectorExpression.narrow(rows, passed);
          live = new Selection(passed.gather(live.rows()), passed.count());
        } else {
          rows = rows.concat(new Batch(rows.size(), values));
        }
      }
      Arrays.fill(selected, 0);
      for (int i = 0; i < live.count(); i++) {
        Bits.set(selected, live.rows()[i], true);
      }
      return rows.size() == 0 ? rows : projection.apply(rows);
    };
  }
}
