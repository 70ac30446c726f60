package dev.kindling.operator.window;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.kernels.vector.VectorBuilder;

/** The results of the functions that return one row's value. */
final class PickedRows {
  /** In place of a row, where there is none to pick. */
  static final int NONE = -1;

  private PickedRows() {}

  /** The values of these rows, and null for {@link #NONE}. It overwrites the array. */
  static Vector orNull(Vector column, int[] rows) {
    long[] valid = new long[Bits.words(rows.length)];
    for (int i = 0; i < rows.length; i++) {
      valid[i >>> 6] |= (rows[i] == NONE ? 0L : 1L) << i;
      rows[i] = Math.max(0, rows[i]);
    }
    Vector picked = column.gather(new Selection(rows, rows.length));
    long[] own = picked.validity();
    for (int word = 0; own != null && word < valid.length; word++) {
      valid[word] &= own[word];
    }
    if (picked instanceof DictionaryVector dictionary) {
      return new DictionaryVector(dictionary.entries(), rows.length, dictionary.ids(), valid);
    } else if (picked instanceof BytesVector bytes) {
      return new BytesVector(rows.length, bytes.data(), bytes.starts(), bytes.lengths(), valid);
    }
    FlatVector flat = picked.flat();
    return new FlatVector(flat.type(), rows.length, flat.values(), flat.high(), valid);
  }

  /**
   * The values of these rows, and the row's own default for {@link #NONE}. It overwrites the array.
   */
  static Vector orDefault(Vector column, int[] rows, Vector defaults) {
    int[] missing = new int[rows.length];
    int count = 0;
    for (int i = 0; i < rows.length; i++) {
      if (rows[i] == NONE) {
        rows[i] = rows.length + count;
        missing[count++] = i;
      }
    }
    VectorBuilder both = new VectorBuilder(column.type());
    both.reserve(rows.length + count);
    both.append(column);
    both.append(defaults.gather(new Selection(missing, count)));
    return both.build().gather(new Selection(rows, rows.length));
  }
}
