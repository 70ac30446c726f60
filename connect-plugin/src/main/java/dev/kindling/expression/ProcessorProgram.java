package dev.kindling.expression;

import dev.kindling.expression.derived.Leaf;
import dev.kindling.expression.vectorized.VectorProgram;
import dev.kindling.kernels.vector.ValueType;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.jspecify.annotations.Nullable;

/**
 * A processor as a task needs it. The kernel runs first, and the rest is computed in columns for
 * the rows that it lets pass. If either meets an error, Spark's code evaluates the batch again,
 * whole and in Spark's order, so that the same rows raise the same errors.
 *
 * @param rest what the kernel does not compute. If both are null, Spark's code does everything
 * @param all every conjunct, and every output that is computed; null if there is neither
 */
record ProcessorProgram(
    List<Output> outputs,
    @Nullable Kernel kernel,
    @Nullable VectorProgram rest,
    @Nullable RowProgram all)
    implements Serializable {

  /** Where a column of the result comes from. */
  sealed interface Output extends Serializable {}

  record Passed(int column) implements Output {}

  record Constant(Literal value) implements Output {}

  /** An output of the kernel. */
  record Computed(int output, ValueType type) implements Output {}

  /** The string that an output of the kernel chooses. */
  record Chosen(int output, List<Leaf> leaves) implements Output {}

  /** The 128-bit values behind one of the kernel's derived columns. */
  record Wide(int source) implements Output {}

  /** An output of the rest. */
  record Rest(int output) implements Output {}
}
