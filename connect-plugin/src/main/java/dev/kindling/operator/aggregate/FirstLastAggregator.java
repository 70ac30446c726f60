package dev.kindling.operator.aggregate;

import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import java.util.List;

/**
 * {@code first} or {@code last} of the rows that a filter takes, with the flag that says if there
 * was one.
 */
record FirstLastAggregator(
    RowFilter filter, int column, ValueType type, boolean last, boolean evaluates)
    implements Aggregator, Accumulator.Factory<FirstLastAggregator.Choice> {
  @Override
  public Output start(Accumulators task) {
    Choice choice = task.over(filter).accumulator(this);
    return (from, rows) -> {
      Vector values = choice.held.values(from, rows);
      return evaluates
          ? List.of(values)
          : List.of(
              values, new FlatVector(ValueType.BOOLEAN, rows, choice.isSet.copy(from, rows), null));
    };
  }

  @Override
  public Choice create(Accumulators task) {
    return new Choice(
        task.argument(column).asVector(),
        last,
        HeldValues.of(type, task.states()),
        task.states().longs(0));
  }

  record Choice(ArgumentValues values, boolean last, HeldValues held, GroupStates.Longs isSet)
      implements Accumulator {
    @Override
    public void add(GroupedRows rows) {
      long[] flags = isSet.array();
      int[] list = rows.list();
      int from = last && !rows.grouped ? rows.count - 1 : 0;
      int to = !last && !rows.grouped ? 1 : rows.count;
      // Once every group has its first value, no more are decoded.
      Vector plain = null;
      for (int i = from; i < to; i++) {
        int group = rows.groups[i];
        if (last || flags[group] == 0) {
          plain = plain == null ? HeldValues.plain(values.vector()) : plain;
          held.set(group, plain, list[i]);
          flags[group] = 1;
        }
      }
    }
  }
}
