package dev.kindling.kernels.vector;

import org.jspecify.annotations.Nullable;

/**
 * A task's batches.
 *
 * <p>The one rule of ownership: a batch is <i>borrowed</i>. It and its vectors are good until
 * {@link #next} is called again, and nobody writes to them. To keep rows, append them to a {@link
 * BatchBuilder}. Only the entries of a {@link DictionaryVector} may be kept as they are.
 */
@FunctionalInterface
public interface BatchIterator {
  /** The next batch, which is never empty; null at the end, and from then on. */
  @Nullable Batch next();

  /** The rows of a batch of any size, in slices of at most {@link Batch#MAX_ROWS}. */
  static BatchIterator over(Batch rows) {
    return new BatchIterator() {
      private int position;

      @Override
      public @Nullable Batch next() {
        int from = position;
        position = Math.min(rows.size(), from + Batch.MAX_ROWS);
        return from == position ? null : rows.slice(from, position - from);
      }
    };
  }

  /** The same rows, cut so that each batch may be copied: see {@link Batch#rowsThatFit}. */
  default BatchIterator bounded() {
    BatchIterator input = this;
    return new BatchIterator() {
      private @Nullable Batch batch;
      private int position;

      @Override
      public @Nullable Batch next() {
        if (batch == null || position == batch.size()) {
          position = 0;
          batch = input.next();
          if (batch == null) {
            return null;
          }
        }
        int rows = batch.rowsThatFit(position);
        position += rows;
        return batch.slice(position - rows, rows);
      }
    };
  }

  /** The rows from one position up to another. It reads no batch after the one with the last. */
  default BatchIterator limited(long from, long to) {
    BatchIterator input = this;
    return new BatchIterator() {
      private long position;

      @Override
      public @Nullable Batch next() {
        while (position < to) {
          Batch batch = input.next();
          if (batch == null) {
            break;
          }
          int start = Math.clamp(from - position, 0, batch.size());
          int end = Math.clamp(to - position, 0, batch.size());
          position += batch.size();
          if (start < end) {
            return batch.slice(start, end - start);
          }
        }
        return null;
      }
    };
  }

  /**
   * The same rows, with very small batches joined. It reads ahead of the rows that it has given.
   */
  default BatchIterator coalesced() {
    return new Coalescer(this);
  }
}
