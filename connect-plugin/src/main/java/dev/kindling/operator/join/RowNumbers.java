package dev.kindling.operator.join;

import dev.kindling.kernels.sort.SortField;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.operator.sort.ExternalSort;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Gives a streamed side its order back after it has been split. */
final class RowNumbers {
  private RowNumbers() {}

  /** The rows, each with its number in a last column. */
  static BatchIterator append(BatchIterator input) {
    long[] next = {0};
    return Batches.map(
        input,
        batch -> {
          long[] numbers = new long[batch.size()];
          Arrays.setAll(numbers, row -> next[0] + row);
          next[0] += numbers.length;
          Vector column = new FlatVector(ValueType.LONG, numbers.length, numbers, null);
          return batch.concat(new Batch(numbers.length, column));
        });
  }

  /** The rows in the order of their last column, and without it. */
  static BatchIterator inOrder(BatchIterator numbered) {
    Batch first = numbered.next();
    if (first == null) {
      return Batches.NONE;
    }
    int last = first.width() - 1;
    BatchIterator sorted =
        new ExternalSort(
            Batches.concat(BatchIterator.over(first), numbered),
            IntStream.rangeClosed(0, last).mapToObj(i -> first.column(i).type()).toList(),
            List.of(new SortField(last, true, true)),
            Long.MAX_VALUE);
    return Batches.map(sorted, batch -> batch.columns(0, last));
  }
}
