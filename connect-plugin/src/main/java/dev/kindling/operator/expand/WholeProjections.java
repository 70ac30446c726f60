package dev.kindling.operator.expand;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import org.jspecify.annotations.Nullable;

/** Hands each batch on once for each projection, without copying a value. */
final class WholeProjections implements BatchIterator {
  private final BatchIterator input;
  private final int[][] projections;
  private @Nullable Batch batch;
  private int next;

  WholeProjections(BatchIterator input, int[][] projections) {
    this.input = input;
    this.projections = projections;
  }

  @Override
  public @Nullable Batch next() {
    if (batch == null || next == projections.length) {
      batch = input.next();
      next = 0;
    }
    return batch == null ? null : batch.project(projections[next++]);
  }
}
