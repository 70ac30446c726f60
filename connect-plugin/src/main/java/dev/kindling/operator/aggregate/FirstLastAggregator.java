package dev.kindling.operator.aggregate;

import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import java.util.Arrays;
import java.util.List;

/**
 * {@code first} or {@code last} of the rows that a filter takes, with the flag that says if there
 * was one.
 */
record FirstLastAggregator(
    RowFilter filter, int column, ValueType type, boolean last, boolean evaluates)
    implements Aggregator, Accumulator.Factory<FirstLastAggregator.Choice> {
  // A group's flag is 0 until it has had a row, and then one of these.
  private static final long SET = 1;
  private static final long SET_BEFORE_FALLBACK = 2;

  @Override
  public Output start(Accumulators task) {
    Choice choice = task.over(filter).accumulator(this);
    return (from, rows) -> {
      Vector values = choice.held.values(from, rows);
      if (evaluates) {
        return List.of(values);
      }
      long[] isSet = new long[rows];
      Arrays.setAll(isSet, row -> Long.signum(choice.isSet.get(from + row)));
      return List.of(values, new FlatVector(ValueType.BOOLEAN, rows, isSet, null));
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
      long settled = last ? SET_BEFORE_FALLBACK : SET;
      for (int i = from; i < to; i++) {
        int group = rows.groups[i];
        if (flags[group] != settled) {
          plain = plain == null ? HeldValues.plain(values.vector()) : plain;
          held.set(group, plain, list[i]);
          flags[group] = SET;
        }
      }
    }

    @Override
    public void fallBack(int groups) {
      long[] flags = isSet.array();
      for (int group = 0; group < groups; group++) {
        flags[group] = flags[group] == SET ? SET_BEFORE_FALLBACK : 0;
      }
    }
  }
}
