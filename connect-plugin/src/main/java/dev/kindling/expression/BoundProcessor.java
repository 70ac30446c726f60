package dev.kindling.expression;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.Selection;
import java.io.Serializable;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A {@link BatchProcessor} that is ready to be sent to tasks. */
public final class BoundProcessor implements Serializable {
  private static final long serialVersionUID = 1;

  private final ProcessorProgram program;
  private final @Nullable ProcessorMetrics metrics;

  BoundProcessor(ProcessorProgram program, @Nullable ProcessorMetrics metrics) {
    this.program = program;
    this.metrics = metrics;
  }

  /**
   * The outputs of the rows that pass. The rows before one that raises an error are handed on
   * first.
   */
  public BatchIterator project(BatchIterator input) {
    BatchEvaluator evaluator = new BatchEvaluator(program, metrics);
    return () -> {
      BatchEvaluator.Result result = evaluator.next(input);
      if (result == null) {
        return null;
      }
      Batch outputs = result.outputs();
      return outputs.size() == result.count()
          ? outputs
          : outputs.select(Selection.of(result.selected()));
    };
  }

  /** As {@link #project}, without gathering the rows that pass. */
  public MaskedIterator masked(BatchIterator input) {
    BatchEvaluator evaluator = new BatchEvaluator(program, metrics);
    long[] all = new long[Block.WORDS];
    return () -> {
      BatchEvaluator.Result result = evaluator.next(input);
      if (result == null) {
        return null;
      }
      if (result.outputs().size() > result.count()) {
        return new MaskedBatch(result.outputs(), result.selected());
      }
      Bits.setFirst(all, result.count());
      return new MaskedBatch(result.outputs(), all);
    };
  }

  /** For a processor with no filter. It throws if a row fails, or if the outputs are too large. */
  public UnaryOperator<Batch> wholeBatches() {
    BatchEvaluator evaluator = new BatchEvaluator(program, metrics);
    return batch -> {
      evaluator.reset();
      BatchEvaluator.Result result = evaluator.next(BatchIterator.over(batch));
      if (result == null || result.count() < batch.size()) {
        throw new IllegalStateException("the batch cannot be projected in one piece");
      }
      return result.outputs();
    };
  }

  /** For a processor with no outputs. */
  public Condition condition() {
    BatchEvaluator evaluator = new BatchEvaluator(program, metrics);
    return batch -> {
      evaluator.reset();
      BatchIterator once = BatchIterator.over(batch);
      BatchEvaluator.Result result = evaluator.next(once);
      Selection passed = result == null ? Selection.range(0, 0) : Selection.of(result.selected());
      // This throws the error of a later row.
      evaluator.next(once);
      return passed;
    };
  }
}
