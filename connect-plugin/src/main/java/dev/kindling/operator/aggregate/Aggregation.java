package dev.kindling.operator.aggregate;

import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.ValueType;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One step of an aggregate, as a task needs it.
 *
 * @param inputs the types of the keys, and then of what the functions read
 * @param nullKeysLast whether groups with a null key come after the others, as from Spark's
 *     operator
 * @param fallback null unless it stands for an {@code ObjectHashAggregate} with keys
 */
record Aggregation(
    List<ValueType> inputs,
    int keys,
    List<Aggregator> functions,
    Repeats repeats,
    boolean nullKeysLast,
    @Nullable SortFallback fallback)
    implements Serializable {
  /** When it may give a key more than once. */
  enum Repeats {
    /** No later step merges them. */
    NEVER,

    /**
     * Merging more buffers could change a sum's rounding or its overflow, as it does when Spark
     * spills.
     */
    WHEN_OUT_OF_MEMORY,

    FREELY
  }

  /** One task's groups: the keys, and then each function's columns. */
  BatchIterator over(Segments input, AggregateMemory.Metrics metrics) {
    if (fallback != null) {
      // Handing groups on early would change a percentile, where Spark's spills do not.
      SpillingAggregation groups = new SpillingAggregation(this, input, metrics);
      return fallback.ordered(groups, keys, groups::fellBack);
    }
    return keys == 0 || repeats == Repeats.NEVER
        ? new SpillingAggregation(this, input, metrics)
        : new FlushingAggregation(this, input, metrics);
  }
}
