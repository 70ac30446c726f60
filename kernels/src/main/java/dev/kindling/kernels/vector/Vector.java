package dev.kindling.kernels.vector;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Column;
import org.jspecify.annotations.Nullable;

/**
 * The values of one column. A vector never changes while it is in use, and its arrays may be longer
 * than its size. An operator that does not care for the encoding calls {@link #flat} or {@link
 * #bytes}; one that gains from dictionaries switches on {@link #load}.
 */
public sealed interface Vector permits FlatVector, BytesVector, DictionaryVector, LazyVector {
  ValueType type();

  int size();

  /** The bitmap of rows that are not null, or null if all are. Bits past the size mean nothing. */
  long @Nullable [] validity();

  default boolean isNull(int row) {
    long[] valid = validity();
    return valid != null && !Bits.get(valid, row);
  }

  /** The same values in a vector that is not lazy. */
  default Vector load() {
    return this;
  }

  /** One value for each row. Not for {@link ValueType#BYTES}. */
  default FlatVector flat() {
    throw new UnsupportedOperationException(type() + " has no fixed width");
  }

  /** One range of bytes for each row. Only for {@link ValueType#BYTES}. */
  default BytesVector bytes() {
    throw new UnsupportedOperationException(type() + " has a fixed width");
  }

  /** The selected rows, now, in a vector that is not lazy. It shares dictionaries and bytes. */
  Vector gather(Selection selection);

  /** The selected rows, gathered only if and when they are read. */
  default Vector select(Selection selection) {
    return new SelectedVector(this, selection);
  }

  /** A run of rows, copied only if and when they are read. */
  default Vector slice(int from, int rows) {
    return from == 0 && rows == size() ? this : new SlicedVector(this, from, rows);
  }

  /**
   * Copies at most a block of rows to the start of a kernel's column. Into another lane than the
   * type's own, it copies only the nulls.
   *
   * @return false if a kernel cannot take these rows: a value needs more than 64 bits, or has
   *     failed
   */
  boolean read(int from, int rows, Column into);
}
