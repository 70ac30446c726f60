package dev.kindling.operator.window;

import dev.kindling.exec.Tasks;
import dev.kindling.expression.BoundProcessor;
import dev.kindling.kernels.sort.SortField;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.ValueType;
import java.util.List;

/**
 * What a task needs to compute a window.
 *
 * @param operands adds the keys and arguments that are not among the input's columns
 * @param types of the input's columns and the operands
 * @param outputTypes of the input's columns and the calls' results
 * @param outputs makes the operator's output of those
 */
record WindowStage(
    BoundProcessor operands,
    List<ValueType> types,
    List<SortField> partitionKey,
    List<SortField> order,
    List<WindowCall> calls,
    List<ValueType> outputTypes,
    SparkWindow spark,
    BoundProcessor outputs)
    implements Tasks.Stage {
  @Override
  public BatchIterator open(BatchIterator input) {
    return outputs.project(new WindowBatches(this, input));
  }

  int inputWidth() {
    return outputTypes.size() - calls.size();
  }
}
