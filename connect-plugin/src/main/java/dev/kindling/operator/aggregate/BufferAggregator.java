package dev.kindling.operator.aggregate;

import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.kernels.vector.VectorBuilder;
import java.io.Serializable;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A function that keeps an object for each group, and hands it to the next step as a binary value.
 *
 * @param columns the arguments, or the one column of buffers that it merges
 * @param result the type of the function's value, if this step evaluates it
 */
record BufferAggregator<B extends GroupBuffer>(
    RowFilter filter,
    BufferAggregator.Definition<B> function,
    List<Integer> columns,
    boolean merges,
    @Nullable ValueType result)
    implements Aggregator {

  /** What is particular to one function. */
  interface Definition<B extends GroupBuffer> extends Serializable {
    /** Makes one task's empty buffers. */
    Supplier<B> buffers(GroupStates states);

    /** Adds each row's arguments to the buffer of its group. */
    Accumulator updating(List<ArgumentValues> arguments, GroupStates.Buffers<B> buffers);
  }

  @Override
  public Output start(Accumulators task) {
    List<ArgumentValues> arguments = columns.stream().map(task::argument).toList();
    GroupStates.Buffers<B> buffers = task.states().buffers(function.buffers(task.states()));
    Groups<B> groups =
        new Groups<>(
            merges
                ? merging(arguments.getFirst().asVector(), buffers)
                : function.updating(arguments, buffers),
            buffers,
            task.states().strings());
    var _ = task.over(filter).accumulator(_ -> groups);
    return (from, rows) -> List.of(column(groups, from, rows));
  }

  private Accumulator merging(ArgumentValues input, GroupStates.Buffers<B> buffers) {
    return rows -> {
      BytesVector others = input.vector().bytes();
      int[] list = rows.list();
      for (int i = 0; i < rows.count; i++) {
        int row = list[i];
        buffers
            .of(rows.groups[i])
            .merge(others.data(), others.starts()[row], others.lengths()[row]);
      }
    };
  }

  private Vector column(Groups<B> groups, int from, int rows) {
    VectorBuilder column = new VectorBuilder(result == null ? ValueType.BYTES : result);
    column.reserve(rows);
    for (int group = from; group < from + rows; group++) {
      B buffer = groups.finished(group);
      if (result == null) {
        byte[] bytes = buffer.serialize();
        column.appendBytes(bytes, 0, bytes.length);
      } else {
        buffer.evaluate(column);
      }
      // A group is read once, and finishing may have made its buffer larger.
      groups.buffers.remove(group);
    }
    return column.build();
  }

  /** {@code early} has the serialized buffers from before the {@link SortFallback}. */
  private record Groups<B extends GroupBuffer>(
      Accumulator input, GroupStates.Buffers<B> buffers, GroupStates.Strings early)
      implements Accumulator {
    @Override
    public void add(GroupedRows rows) {
      input.add(rows);
    }

    @Override
    public void fallBack(int groups) {
      for (int group = 0; group < groups; group++) {
        GroupBuffer buffer = buffers.remove(group);
        early.set(group, buffer == null ? null : buffer.serialize());
      }
    }

    B finished(int group) {
      B buffer = buffers.of(group);
      byte[] bytes = early.get(group);
      if (bytes != null) {
        buffer.merge(bytes, 0, bytes.length);
      }
      return buffer;
    }
  }
}
