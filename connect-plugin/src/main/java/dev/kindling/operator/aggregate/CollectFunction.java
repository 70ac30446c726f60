package dev.kindling.operator.aggregate;

import dev.kindling.bridge.ColumnType;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.Int128;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import java.util.List;
import java.util.function.Supplier;

/** {@code collect_list}; or {@code collect_set}, of a type whose equal values have equal bytes. */
record CollectFunction(ColumnType type, boolean distinct)
    implements BufferAggregator.Definition<ElementList> {

  @Override
  public Supplier<ElementList> buffers(GroupStates states) {
    return distinct ? () -> new ElementSet(states, type) : () -> new ElementList(states, type);
  }

  @Override
  public Accumulator updating(
      List<ArgumentValues> arguments, GroupStates.Buffers<ElementList> buffers) {
    ArgumentValues argument = arguments.getFirst().asVector();
    return rows -> {
      Vector values = HeldValues.plain(argument.vector());
      int[] list = rows.list();
      for (int i = 0; i < rows.count; i++) {
        add(buffers.of(rows.groups[i]), values, list[i]);
      }
    };
  }

  private void add(ElementList elements, Vector values, int row) {
    if (elements instanceof ElementSet set) {
      set.expectRow();
    }
    if (values.isNull(row)) {
      elements.addNull();
    } else if (values instanceof BytesVector bytes) {
      elements.add(bytes.data(), bytes.starts()[row], bytes.lengths()[row]);
    } else if (values.type() == ValueType.INT128) {
      FlatVector wide = (FlatVector) values;
      byte[] unscaled = Int128.toBigInteger(wide.high(row), wide.values()[row]).toByteArray();
      elements.add(unscaled, 0, unscaled.length);
    } else {
      long value = ((FlatVector) values).values()[row];
      elements.add(distinct ? FloatingBits.normalized(values.type(), value) : value);
    }
  }
}
