package dev.kindling.operator.aggregate;

import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.vector.Batch;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One task's accumulators, arranged by the rows that they take. */
final class Accumulators {
  private final GroupStates states = new GroupStates();
  private final @Nullable ArgumentValues[] arguments;
  private final Map<RowFilter, Subset> subsets = new LinkedHashMap<>();
  private final GroupedRows narrowed;
  private final long[] kept = new long[Block.WORDS];
  private @Nullable DenseValues dense;

  /** Each group's rows; null unless a function counts. */
  private GroupStates.@Nullable Longs sizes;

  /** The accumulators that take the same rows. */
  final class Subset {
    private final RowFilter filter;
    private final Map<Accumulator.Factory<?>, Accumulator> accumulators = new LinkedHashMap<>();

    /** Counting the rows that it leaves out costs nothing while there are none. */
    private GroupStates.@Nullable Longs skipped;

    private Subset(RowFilter filter) {
      this.filter = filter;
    }

    @SuppressWarnings("unchecked") // Equal factories make the same class.
    <A extends Accumulator> A accumulator(Accumulator.Factory<A> factory) {
      return (A) accumulators.computeIfAbsent(factory, _ -> factory.create(Accumulators.this));
    }

    /** Announces calls to {@link #taken} or {@link #skipped}. */
    Subset counted() {
      sizes = sizes == null ? states.longs(0) : sizes;
      skipped = skipped == null ? states.longs(0) : skipped;
      return this;
    }

    /** How many rows each of these groups has had in it. */
    long[] taken(int from, int rows) {
      long[] counts = Objects.requireNonNull(sizes).copy(from, rows);
      if (!skipped().isUntouched()) {
        long[] others = skipped().array();
        for (int row = 0; row < rows; row++) {
          counts[row] -= others[from + row];
        }
      }
      return counts;
    }

    GroupStates.Longs skipped() {
      return Objects.requireNonNull(skipped);
    }

    private void add(GroupedRows all) {
      System.arraycopy(all.bits, 0, kept, 0, Block.WORDS);
      if (filter.condition() != RowFilter.ALWAYS) {
        argument(filter.condition()).clearUntrue(kept);
      }
      for (int column : filter.required()) {
        argument(column).clearNulls(kept);
      }
      GroupedRows rows = all;
      if (!Arrays.equals(kept, all.bits)) {
        rows = narrowed;
        rows.narrow(all, kept);
        if (skipped != null) {
          all.count(skipped.array(), 1);
          rows.count(skipped.array(), -1);
        }
      }
      if (rows.count > 0) {
        for (Accumulator accumulator : accumulators.values()) {
          accumulator.add(rows);
        }
      }
    }
  }

  Accumulators(int columns, boolean grouped) {
    arguments = new ArgumentValues[columns];
    narrowed = new GroupedRows(grouped);
  }

  GroupStates states() {
    return states;
  }

  ArgumentValues argument(int column) {
    ArgumentValues argument = arguments[column];
    if (argument == null) {
      argument = new ArgumentValues();
      arguments[column] = argument;
    }
    return argument;
  }

  Subset over(RowFilter filter) {
    if (filter.condition() != RowFilter.ALWAYS) {
      argument(filter.condition());
    }
    filter.required().forEach(this::argument);
    return subsets.computeIfAbsent(filter, Subset::new);
  }

  DenseValues dense() {
    if (dense == null) {
      dense = new DenseValues();
    }
    return dense;
  }

  /** See {@link Accumulator#fallBack}. */
  void fallBack(int groups) {
    for (Subset subset : subsets.values()) {
      subset.accumulators.values().forEach(accumulator -> accumulator.fallBack(groups));
    }
  }

  void add(Batch batch, GroupedRows rows) {
    states.reserve(rows.groupCount);
    for (int column = 0; column < arguments.length; column++) {
      ArgumentValues argument = arguments[column];
      if (argument != null) {
        argument.set(batch.column(column));
      }
    }
    if (sizes != null) {
      rows.count(sizes.array(), 1);
    }
    for (Subset subset : subsets.values()) {
      subset.add(rows);
    }
  }
}
