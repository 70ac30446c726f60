package dev.kindling.operator.aggregate;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.vector.FlatVector;

/** Makes some rows of a vector null. */
final class NullMasks {
  private NullMasks() {}

  static FlatVector nullWhereZero(FlatVector vector, long[] flags) {
    return masked(vector, flags, 0);
  }

  static FlatVector nullWhereSet(FlatVector vector, long[] flags) {
    return masked(vector, flags, 1);
  }

  /** The vector holds the groups from one on. */
  static FlatVector nullWhereSet(FlatVector vector, GroupStates.Longs flags, int from) {
    return flags.isUntouched() ? vector : nullWhereSet(vector, flags.copy(from, vector.size()));
  }

  private static FlatVector masked(FlatVector vector, long[] flags, long flip) {
    int rows = vector.size();
    long[] valid = new long[Bits.words(rows)];
    long[] before = vector.validity();
    for (int word = 0; word < valid.length; word++) {
      long bits = 0;
      for (int row = word * Long.SIZE, end = Math.min(rows, row + Long.SIZE); row < end; row++) {
        bits |= ((flags[row] | -flags[row]) >>> 63 ^ flip) << row;
      }
      valid[word] = before == null ? bits : bits & before[word];
    }
    return Bits.allSet(valid, rows)
        ? vector
        : new FlatVector(vector.type(), rows, vector.values(), vector.high(), valid);
  }
}
