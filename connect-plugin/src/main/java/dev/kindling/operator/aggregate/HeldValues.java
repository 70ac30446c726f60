package dev.kindling.operator.aggregate;

import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.Int128;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import java.util.Arrays;
import java.util.Objects;
import org.apache.spark.sql.catalyst.util.SQLOrderingUtil;

/** For each group, a copy of one row's value of any type. It starts as null. */
sealed interface HeldValues {
  static HeldValues of(ValueType type, GroupStates states) {
    return type == ValueType.BYTES
        ? new OfBytes(states.strings())
        : new OfNumbers(type, states.longs(0), states.longs(0), states.longs(0));
  }

  /** A vector in the form that the other methods read without decoding. */
  static Vector plain(Vector vector) {
    return vector.type() == ValueType.BYTES ? vector.bytes() : vector.flat();
  }

  boolean isNull(int group);

  void set(int group, Vector plain, int row);

  /** Orders a row's value against a group's as Spark does. Neither is null. */
  int compare(Vector plain, int row, int group);

  Vector values(int from, int rows);

  record OfBytes(GroupStates.Strings strings) implements HeldValues {
    @Override
    public boolean isNull(int group) {
      return strings.get(group) == null;
    }

    @Override
    public void set(int group, Vector plain, int row) {
      strings.set(group, (BytesVector) plain, row);
    }

    @Override
    public int compare(Vector plain, int row, int group) {
      BytesVector source = (BytesVector) plain;
      byte[] held = Objects.requireNonNull(strings.get(group));
      int start = source.starts()[row];
      return Arrays.compareUnsigned(
          source.data(), start, start + source.lengths()[row], held, 0, held.length);
    }

    @Override
    public Vector values(int from, int rows) {
      return strings.copy(from, rows);
    }
  }

  /** An upper half is kept as its difference from the lower half's sign, which is mostly 0. */
  record OfNumbers(
      ValueType type, GroupStates.Longs present, GroupStates.Longs lows, GroupStates.Longs highs)
      implements HeldValues {
    @Override
    public boolean isNull(int group) {
      return present.get(group) == 0;
    }

    @Override
    public void set(int group, Vector plain, int row) {
      FlatVector source = (FlatVector) plain;
      long low = source.values()[row];
      present.array()[group] = source.isNull(row) ? 0 : 1;
      lows.array()[group] = low;
      long high = source.high(row) ^ low >> 63;
      if (high != highs.get(group)) {
        highs.array()[group] = high;
      }
    }

    @Override
    public int compare(Vector plain, int row, int group) {
      FlatVector source = (FlatVector) plain;
      long value = source.values()[row];
      long held = lows.get(group);
      if (type == ValueType.DOUBLE) {
        return SQLOrderingUtil.compareDoubles(
            Double.longBitsToDouble(value), Double.longBitsToDouble(held));
      }
      if (type == ValueType.FLOAT) {
        return SQLOrderingUtil.compareFloats(
            Float.intBitsToFloat((int) value), Float.intBitsToFloat((int) held));
      }
      return Int128.compare(source.high(row), value, highs.get(group) ^ held >> 63, held);
    }

    @Override
    public Vector values(int from, int rows) {
      long[] low = lows.copy(from, rows);
      long[] high = highs.isUntouched() ? null : highs.copy(from, rows);
      for (int row = 0; high != null && row < rows; row++) {
        high[row] ^= low[row] >> 63;
      }
      return NullMasks.nullWhereZero(
          new FlatVector(type, rows, low, high, null), present.copy(from, rows));
    }
  }
}
