package dev.kindling.operator.aggregate;

import dev.kindling.kernels.sort.SortField;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.operator.sort.ExternalSort;
import java.io.Serializable;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What shows of Spark's {@code ObjectHashAggregate} giving up on hashing. Once it has so many
 * groups, 128 by default, it sets their buffers aside and sorts the rest of its input. Each group
 * then takes its later rows first, and merges what was set aside last; and the groups come in the
 * order of their keys. That decides the order of a {@code collect_list}, in this step and the next.
 * Kindling goes on hashing, and gives the same.
 *
 * @param groups at least 1
 * @param sortsKeys false if Kindling has no order for some key
 */
record SortFallback(int groups, boolean sortsKeys) implements Serializable {
  static final int DEFAULT_GROUPS = 128;

  /** A step's groups, sorted if it has fallen back by the time that it gives the first. */
  BatchIterator ordered(BatchIterator output, int keys, BooleanSupplier fellBack) {
    return new BatchIterator() {
      private @Nullable BatchIterator rest;
      private @Nullable Batch first;

      @Override
      public @Nullable Batch next() {
        if (rest == null) {
          first = output.next();
          rest = this::unsorted;
          if (first != null && sortsKeys && fellBack.getAsBoolean()) {
            List<SortField> fields =
                IntStream.range(0, keys).mapToObj(key -> new SortField(key, true, true)).toList();
            rest = new ExternalSort(rest, SpilledGroups.types(first), fields, Long.MAX_VALUE);
          }
        }
        return rest.next();
      }

      private @Nullable Batch unsorted() {
        Batch batch = first == null ? output.next() : first;
        first = null;
        return batch;
      }
    };
  }
}
