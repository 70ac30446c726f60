package dev.kindling.operator.limit;

import dev.kindling.exec.Tasks;
import dev.kindling.kernels.vector.BatchIterator;

/** As in Spark's plans, the limit counts the skipped rows too, and is negative if there is none. */
record LimitStage(int offset, int limit) implements Tasks.Stage {
  @Override
  public BatchIterator open(BatchIterator input) {
    return input.limited(offset, limit < 0 ? Long.MAX_VALUE : limit);
  }
}
