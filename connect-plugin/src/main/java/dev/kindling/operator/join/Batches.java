package dev.kindling.operator.join;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/** Ways to put iterators of batches together. */
final class Batches {
  static final BatchIterator NONE = () -> null;

  private Batches() {}

  /** Empty results are left out. */
  static BatchIterator map(BatchIterator input, UnaryOperator<Batch> change) {
    return () -> {
      for (Batch batch = input.next(); batch != null; batch = input.next()) {
        Batch changed = change.apply(batch);
        if (changed.size() > 0) {
          return changed;
        }
      }
      return null;
    };
  }

  /** Reads the input to its end, and gives nothing. */
  static BatchIterator discard(BatchIterator input) {
    return () -> {
      while (input.next() != null) {
        TaskContext.get().killTaskIfInterrupted();
      }
      return null;
    };
  }

  static BatchIterator concat(BatchIterator first, BatchIterator second) {
    return flatten(new ArrayDeque<>(List.of(first, second))::poll);
  }

  /** Opens the iterator when its first batch is asked for. */
  static BatchIterator deferred(Supplier<BatchIterator> open) {
    Deque<Supplier<BatchIterator>> once = new ArrayDeque<>(List.of(open));
    return flatten(() -> once.isEmpty() ? null : once.pop().get());
  }

  /** Runs an action once, after the last batch. */
  static BatchIterator andThen(BatchIterator input, Runnable action) {
    return concat(
        input,
        deferred(
            () -> {
              action.run();
              return NONE;
            }));
  }

  /** Iterators end to end, until null. It lets go of each, and its table, before the next opens. */
  static BatchIterator flatten(Supplier<@Nullable BatchIterator> iterators) {
    return new BatchIterator() {
      private @Nullable BatchIterator current = NONE;

      @Override
      public @Nullable Batch next() {
        while (current != null) {
          Batch batch = current.next();
          if (batch != null) {
            return batch;
          }
          current = NONE;
          current = iterators.get();
        }
        return null;
      }
    };
  }
}
