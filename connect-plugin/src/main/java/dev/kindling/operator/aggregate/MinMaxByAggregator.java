package dev.kindling.operator.aggregate;

import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code min_by} or {@code max_by}, in which the later of two equal rows wins. With no value, it is
 * {@code min} or {@code max} of a type that does not fit a long.
 *
 * @param filter takes no row whose ordering is null
 */
record MinMaxByAggregator(
    RowFilter filter,
    Operand ordering,
    @Nullable Operand value,
    boolean greatest,
    boolean evaluates)
    implements Aggregator, Accumulator.Factory<MinMaxByAggregator.Choice> {
  record Operand(int column, ValueType type) implements Serializable {
    private Held start(Accumulators task) {
      return new Held(task.argument(column).asVector(), HeldValues.of(type, task.states()));
    }
  }

  record Held(ArgumentValues input, HeldValues held) {}

  @Override
  public Output start(Accumulators task) {
    Choice choice = task.over(filter).accumulator(this);
    HeldValues extremes = choice.ordering.held;
    Held chosen = choice.value;
    if (chosen == null) {
      return (from, rows) -> List.of(extremes.values(from, rows));
    }
    return (from, rows) ->
        evaluates
            ? List.of(chosen.held.values(from, rows))
            : List.of(chosen.held.values(from, rows), extremes.values(from, rows));
  }

  @Override
  public Choice create(Accumulators task) {
    return new Choice(
        ordering.start(task),
        value == null ? null : value.start(task),
        greatest ? 1 : -1,
        task.states().longs(0));
  }

  /** {@code winsTies} is 1 while a group's row is from before the {@link SortFallback}. */
  record Choice(Held ordering, @Nullable Held value, int better, GroupStates.Longs winsTies)
      implements Accumulator {
    @Override
    public void fallBack(int groups) {
      Arrays.fill(winsTies.array(), 0, groups, 1);
    }

    @Override
    public void add(GroupedRows rows) {
      HeldValues extremes = ordering.held;
      Vector candidates = HeldValues.plain(ordering.input.vector());
      Vector values = null;
      int[] list = rows.list();
      for (int i = 0; i < rows.count; i++) {
        int group = rows.groups[i];
        int order =
            extremes.isNull(group) ? 1 : extremes.compare(candidates, list[i], group) * better;
        if (winsTies.get(group) != 0) {
          if (order <= 0) {
            continue;
          }
          winsTies.array()[group] = 0;
        }
        if (order > 0) {
          extremes.set(group, candidates, list[i]);
        }
        if (order >= 0 && value != null) {
          values = values == null ? HeldValues.plain(value.input.vector()) : values;
          value.held.set(group, values, list[i]);
        }
      }
    }
  }
}
