package dev.kindling.operator.aggregate;

import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import java.util.List;
import java.util.stream.Stream;

/**
 * The buffer of a variance, a skewness, a kurtosis, a covariance or a correlation.
 *
 * @param columns the arguments, or the fields of the buffers that it merges
 * @param fields of the buffer: the count, and then 2 to 4 moments of one variable, or 3 or 5 of two
 */
record MomentsAggregator(
    RowFilter filter, List<Integer> columns, boolean ofPairs, int fields, boolean merges)
    implements Aggregator, Accumulator.Factory<MomentsAggregator.Moments> {
  /** Those of a correlation. */
  private static final int MOST_FIELDS = 6;

  @Override
  public Output start(Accumulators task) {
    Moments moments = task.over(filter).accumulator(this);
    return (from, rows) ->
        Stream.of(moments.fields(from, rows))
            .<Vector>map(field -> new FlatVector(ValueType.DOUBLE, rows, field, null))
            .toList();
  }

  @Override
  public Moments create(Accumulators task) {
    return new Moments(
        this,
        columns.stream().map(column -> task.argument(column).asNumbers()).toList(),
        newFields(task),
        newFields(task));
  }

  private List<GroupStates.Longs> newFields(Accumulators task) {
    return Stream.generate(() -> task.states().longs(0)).limit(fields).toList();
  }

  /** {@code early} has the buffers from before the {@link SortFallback}. */
  record Moments(
      MomentsAggregator spec,
      List<ArgumentValues> inputs,
      List<GroupStates.Longs> state,
      List<GroupStates.Longs> early)
      implements Accumulator {
    @Override
    public void add(GroupedRows rows) {
      long[][] held = state.stream().map(GroupStates.Longs::array).toArray(long[][]::new);
      double[][] values = inputs.stream().map(ArgumentValues::doubles).toArray(double[][]::new);
      int[] list = rows.list();
      if (spec.merges) {
        merge(held, values, rows);
      } else if (spec.ofPairs) {
        for (int i = 0; i < rows.count; i++) {
          MomentFormulas.updatePair(held, rows.groups[i], values[0][list[i]], values[1][list[i]]);
        }
      } else {
        for (int i = 0; i < rows.count; i++) {
          MomentFormulas.update(held, rows.groups[i], values[0][list[i]]);
        }
      }
    }

    @Override
    public void fallBack(int groups) {
      for (int field = 0; field < state.size(); field++) {
        state.get(field).moveTo(early.get(field), groups);
      }
    }

    private long[][] fields(int from, int rows) {
      long[][] held = state.stream().map(field -> field.copy(from, rows)).toArray(long[][]::new);
      for (int row = 0; !early.getFirst().isUntouched() && row < rows; row++) {
        if (early.getFirst().get(from + row) != 0) {
          double[] other = new double[MOST_FIELDS];
          for (int field = 0; field < held.length; field++) {
            other[field] = MomentFormulas.get(early.get(field).array(), from + row);
          }
          merge(held, row, new double[MOST_FIELDS], other);
        }
      }
      return held;
    }

    private void merge(long[][] held, double[][] values, GroupedRows rows) {
      double[] left = new double[MOST_FIELDS];
      double[] right = new double[MOST_FIELDS];
      int[] list = rows.list();
      for (int i = 0; i < rows.count; i++) {
        for (int field = 0; field < held.length; field++) {
          right[field] = values[field][list[i]];
        }
        merge(held, rows.groups[i], left, right);
      }
    }

    /** Merges a buffer into a group's. {@code left} is only room for that one. */
    private void merge(long[][] held, int group, double[] left, double[] right) {
      for (int field = 0; field < held.length; field++) {
        left[field] = MomentFormulas.get(held[field], group);
      }
      if (spec.ofPairs) {
        MomentFormulas.mergePair(left, right);
      } else {
        MomentFormulas.mergeSingle(left, right);
      }
      for (int field = 0; field < held.length; field++) {
        MomentFormulas.set(held[field], group, left[field]);
      }
    }
  }
}
