package dev.kindling.operator.sort;

import dev.kindling.expression.BoundProcessor;
import dev.kindling.kernels.sort.SortField;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.ValueType;
import java.io.Serializable;
import java.util.List;

/**
 * Sorts a task's rows.
 *
 * @param keys adds the computed keys to the input's {@code width} columns
 */
public record Sorter(BoundProcessor keys, int width, List<ValueType> types, List<SortField> fields)
    implements Serializable {
  /** All rows in order. */
  BatchIterator sort(BatchIterator input) {
    return sort(input, new KeyErrors(types, fields, width, false), Long.MAX_VALUE);
  }

  /** The first rows in order; of those that tie, the earliest. The limit is at least 1. */
  public BatchIterator top(BatchIterator input, int limit) {
    KeyErrors errors = new KeyErrors(types, fields, width, true);
    // It takes one more row to tell whether the last has a tie.
    long kept = errors.hasFlags() ? limit + 1L : limit;
    BatchIterator best = sort(input, errors, kept);
    BatchIterator limited = best.limited(0, limit);
    return () -> {
      Batch batch = limited.next();
      while (batch == null && best.next() != null) {
        // Reading to the end checks the row after the last, and gives back the memory.
      }
      return batch;
    };
  }

  private BatchIterator sort(BatchIterator input, KeyErrors errors, long limit) {
    BatchIterator keyed = errors.flagged(keys.project(input));
    BatchIterator sorted =
        errors.checked(new ExternalSort(keyed, errors.types(), errors.fields(), limit));
    return () -> {
      Batch batch = sorted.next();
      return batch == null || batch.width() == width ? batch : batch.columns(0, width);
    };
  }
}
