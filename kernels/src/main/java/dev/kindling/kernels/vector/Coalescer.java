package dev.kindling.kernels.vector;

import org.jspecify.annotations.Nullable;

/**
 * Joins the small batches that a selective filter leaves, to spare the operators above their fixed
 * costs.
 */
final class Coalescer implements BatchIterator {
  /** A batch of this many rows is handed on as it is: copying it would load its lazy columns. */
  private static final int LARGE = Batch.MAX_ROWS / 16;

  private final BatchIterator input;
  private @Nullable BatchBuilder joined;

  /** What came after the joined rows, and waits until they have been handed on. */
  private @Nullable Batch waiting;

  private @Nullable Exception error;

  Coalescer(BatchIterator input) {
    this.input = input;
  }

  @Override
  public @Nullable Batch next() {
    if (error != null) {
      throw Rethrow.unchecked(error);
    }
    Batch batch = waiting != null ? waiting : input.next();
    waiting = null;
    if (batch == null || !isSmall(batch)) {
      return batch;
    }
    if (joined == null) {
      joined = BatchBuilder.like(batch);
    }
    joined.clear();
    joined.append(batch);
    try {
      while (joined.size() <= Batch.MAX_ROWS - LARGE && joined.stringBytes() < Batch.MAX_BYTES) {
        batch = input.next();
        if (batch == null || !isSmall(batch)) {
          waiting = batch;
          break;
        }
        joined.append(batch);
      }
    } catch (Exception e) {
      // A LIMIT that the earlier rows satisfy must not see it.
      error = e;
    }
    return joined.build();
  }

  private static boolean isSmall(Batch batch) {
    return batch.size() < LARGE && !batch.hasFailures() && batch.rowsThatFit(0) == batch.size();
  }
}
