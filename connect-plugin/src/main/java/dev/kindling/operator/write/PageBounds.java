package dev.kindling.operator.write;

import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import java.util.Arrays;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;

/**
 * Finds a batch's least and greatest value, and shows only those to parquet-java's statistics. The
 * orders are parquet-java's: -0.0 is below 0.0, NaN is above all, and bytes are unsigned.
 */
final class PageBounds {
  private PageBounds() {}

  /** For one value or more, none of them null. */
  static void update(StoredType type, Vector values, Statistics<?> statistics) {
    if (type.valueType() == ValueType.BYTES) {
      strings(values.bytes(), statistics);
      return;
    }
    FlatVector flat = values.flat();
    FlatVector bounds =
        flat.high() != null ? wide(flat) : new FlatVector(flat.type(), 2, narrow(flat), null);
    for (int i = 0; i < 2; i++) {
      long value = bounds.values()[i];
      switch (type.physical()) {
        case BOOLEAN -> statistics.updateStats(value != 0);
        case INT32 -> statistics.updateStats((int) value);
        case INT64 -> statistics.updateStats(value);
        case FLOAT -> statistics.updateStats(Float.intBitsToFloat((int) value));
        case DOUBLE -> statistics.updateStats(Double.longBitsToDouble(value));
        // INT96 has no order. The footer shows its bounds only if they are equal.
        case INT96, FIXED_LEN_BYTE_ARRAY, BINARY -> {
          PageBuffer bytes = new PageBuffer();
          PlainEncoder.encode(type, bounds.slice(i, 1), bytes);
          statistics.updateStats(Binary.fromConstantByteArray(bytes.data(), 0, bytes.size()));
        }
      }
    }
  }

  private static long[] narrow(FlatVector flat) {
    // With all but its sign flipped, a negative float's bits order as an integer's do.
    long flip =
        switch (flat.type()) {
          case FLOAT -> Integer.MAX_VALUE;
          case DOUBLE -> Long.MAX_VALUE;
          default -> 0;
        };
    long[] values = flat.values();
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int i = 0; i < flat.size(); i++) {
      long key = values[i] ^ (values[i] >> 63 & flip);
      min = Math.min(min, key);
      max = Math.max(max, key);
    }
    return new long[] {min ^ (min >> 63 & flip), max ^ (max >> 63 & flip)};
  }

  private static FlatVector wide(FlatVector flat) {
    int min = 0;
    int max = 0;
    for (int i = 1; i < flat.size(); i++) {
      if (isLess(flat, i, min)) {
        min = i;
      } else if (isLess(flat, max, i)) {
        max = i;
      }
    }
    return flat.gather(new Selection(new int[] {min, max}, 2));
  }

  private static boolean isLess(FlatVector flat, int left, int right) {
    return flat.high(left) != flat.high(right)
        ? flat.high(left) < flat.high(right)
        : Long.compareUnsigned(flat.values()[left], flat.values()[right]) < 0;
  }

  private static void strings(BytesVector strings, Statistics<?> statistics) {
    int min = 0;
    int max = 0;
    for (int i = 1; i < strings.size(); i++) {
      if (isLess(strings, i, min)) {
        min = i;
      } else if (isLess(strings, max, i)) {
        max = i;
      }
    }
    for (int row : new int[] {min, max}) {
      statistics.updateStats(
          Binary.fromReusedByteArray(
              strings.data(), strings.starts()[row], strings.lengths()[row]));
    }
  }

  private static boolean isLess(BytesVector strings, int left, int right) {
    byte[] data = strings.data();
    int one = strings.starts()[left];
    int other = strings.starts()[right];
    int[] lengths = strings.lengths();
    return Arrays.compareUnsigned(
            data, one, one + lengths[left], data, other, other + lengths[right])
        < 0;
  }
}
