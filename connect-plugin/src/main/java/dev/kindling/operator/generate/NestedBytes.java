package dev.kindling.operator.generate;

import dev.kindling.bridge.ArrayLayout;
import dev.kindling.bridge.ColumnType;
import dev.kindling.bridge.DecimalBytes;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.LazyVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/** Reads one value of each of many arrays or structs into a vector, without copying any bytes. */
final class NestedBytes {
  /** In place of an element's position, it gives a null. */
  static final int NO_ELEMENT = -1;

  private NestedBytes() {}

  /** For each start of an array in the data, the element at the position beside it. */
  static Vector elements(byte[] data, int[] arrays, int[] indexes, ColumnType type) {
    int width = ArrayLayout.slotBytes(type);
    long[] slots = new long[arrays.length];
    long[] valid = new long[Bits.words(slots.length)];
    for (int i = 0; i < slots.length; i++) {
      int array = arrays[i];
      int index = indexes[i];
      if (index != NO_ELEMENT && !ArrayLayout.isNull(data, array, index)) {
        int first = array + ArrayLayout.headerBytes(ArrayLayout.count(data, array));
        slots[i] = ArrayLayout.read(data, first + index * width, width);
        valid[i >>> 6] |= 1L << i;
      }
    }
    return values(data, arrays, slots, valid, type);
  }

  /** A column for each field, which is read only if it is used. A null struct has null fields. */
  static List<Vector> fields(BytesVector structs, ColumnType struct) {
    int count = struct.children().size();
    List<Vector> fields = new ArrayList<>(count);
    for (ColumnType type : struct.children()) {
      int ordinal = fields.size();
      int slot = UnsafeRow.calculateBitSetWidthInBytes(count) + ordinal * Long.BYTES;
      fields.add(
          new LazyVector(type.valueType(), structs.size()) {
            @Override
            protected Vector decode() {
              return field(structs, ordinal, slot, type);
            }
          });
    }
    return fields;
  }

  private static Vector field(BytesVector structs, int ordinal, int slot, ColumnType type) {
    byte[] data = structs.data();
    int[] starts = structs.starts();
    int width = ArrayLayout.slotBytes(type);
    long[] slots = new long[structs.size()];
    long[] valid = new long[Bits.words(slots.length)];
    for (int i = 0; i < slots.length; i++) {
      if (!structs.isNull(i) && !ArrayLayout.isSet(data, starts[i], ordinal)) {
        slots[i] = ArrayLayout.read(data, starts[i] + slot, width);
        valid[i >>> 6] |= 1L << i;
      }
    }
    return values(data, starts, slots, valid, type);
  }

  /** A slot holds a value, or points to it from the start of its owner. That of a null is 0. */
  private static Vector values(
      byte[] data, int[] owners, long[] slots, long[] valid, ColumnType type) {
    int count = slots.length;
    long[] validity = Bits.allSet(valid, count) ? null : valid;
    if (type.slotBytes() > 0) {
      return new FlatVector(type.valueType(), count, slots, validity);
    }
    int[] starts = new int[count];
    int[] lengths = new int[count];
    for (int i = 0; i < count; i++) {
      starts[i] = owners[i] + ArrayLayout.offset(slots[i]);
      lengths[i] = ArrayLayout.length(slots[i]);
    }
    BytesVector bytes = new BytesVector(count, data, starts, lengths, validity);
    return type.valueType() == ValueType.INT128 ? DecimalBytes.toInt128(bytes) : bytes;
  }
}
