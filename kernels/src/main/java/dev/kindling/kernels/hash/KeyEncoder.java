package dev.kindling.kernels.hash;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.kernels.vector.VectorBuilder;
import java.nio.ByteBuffer;

/**
 * Turns one key column into codes: longs that are equal when the values are. A string's code is its
 * number in a {@link StringTable}. Any other value is its own code, except for the lowest 2^32
 * longs, which stand for null and for the values that a {@link StringTable} has to number: those
 * longs themselves, and what needs 128 bits. It is for one thread.
 */
final class KeyEncoder {
  static final long NULL = Long.MIN_VALUE;

  /** Leaves a code for the number -1, which a finder gets for an absent value. */
  private static final long FIRST_NUMBERED = NULL + 2;

  private static final long FIRST_PLAIN = NULL + (1L << 32);

  private final ValueType type;
  private final StringTable numbered;
  private final boolean add;
  private final StringLookup strings;
  private long[] scratch = {};

  KeyEncoder(ValueType type, StringTable numbered, boolean add) {
    this.type = type;
    this.numbered = numbered;
    this.add = add;
    strings = new StringLookup(numbered, add);
  }

  StringLookup strings() {
    return strings;
  }

  /** The codes, perhaps in the vector's own array. It overwrites {@code spare}. */
  long[] encode(Vector loaded, int[] spare) {
    int rows = loaded.size();
    if (type == ValueType.BYTES) {
      strings.lookUp(loaded, spare);
      long[] codes = scratch(rows);
      for (int row = 0; row < rows; row++) {
        codes[row] = spare[row];
      }
      return codes;
    }
    FlatVector flat = loaded.flat();
    long[] values = flat.values();
    long[] valid = flat.validity();
    boolean plain = flat.high() == null && (type.width() < Long.BYTES || arePlain(values, rows));
    if (plain && valid == null) {
      return values;
    }
    long[] codes = scratch(rows);
    if (plain) {
      System.arraycopy(values, 0, codes, 0, rows);
    } else {
      for (int row = 0; row < rows; row++) {
        codes[row] = flat.isNull(row) ? NULL : encode(flat.high(row), values[row]);
      }
    }
    for (int word = 0; valid != null && word < Bits.words(rows); word++) {
      for (long nulls = ~valid[word]; nulls != 0; nulls &= nulls - 1) {
        int row = Bits.lowest(word, nulls);
        if (row >= rows) {
          break;
        }
        codes[row] = NULL;
      }
    }
    return codes;
  }

  /** The values of a fixed width that these codes stand for. It takes the array over. */
  Vector decode(long[] codes) {
    if (arePlain(codes, codes.length)) {
      return new FlatVector(type, codes.length, codes, null);
    }
    VectorBuilder values = new VectorBuilder(type);
    values.reserve(codes.length);
    for (long code : codes) {
      if (code >= FIRST_PLAIN) {
        values.appendLong(code);
      } else if (code == NULL) {
        values.appendNull();
      } else {
        BytesVector bytes = numbered.strings(new int[] {(int) (code - FIRST_NUMBERED)});
        ByteBuffer halves = ByteBuffer.wrap(bytes.data(), bytes.starts()[0], 2 * Long.BYTES);
        values.appendInt128(halves.getLong(), halves.getLong());
      }
    }
    return values.build();
  }

  private long encode(long high, long low) {
    if (high == low >> 63 && low >= FIRST_PLAIN) {
      return low;
    }
    byte[] halves = ByteBuffer.allocate(2 * Long.BYTES).putLong(high).putLong(low).array();
    return FIRST_NUMBERED + numbered.lookUp(halves, add);
  }

  /** The subtraction is negative only where a value's upper half is the lowest int. */
  private static boolean arePlain(long[] values, int rows) {
    long signs = 0;
    for (int row = 0; row < rows; row++) {
      signs |= ((values[row] ^ NULL) >>> Integer.SIZE) - 1;
    }
    return signs >= 0;
  }

  private long[] scratch(int rows) {
    if (scratch.length < rows) {
      scratch = new long[Math.max(rows, Math.min(2 * rows, Batch.MAX_ROWS))];
    }
    return scratch;
  }
}
