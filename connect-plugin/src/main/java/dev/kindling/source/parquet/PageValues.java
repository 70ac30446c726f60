package dev.kindling.source.parquet;

import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.Vector;
import org.jspecify.annotations.Nullable;

/**
 * The values of one page. A batch is named by the index of its first value, and by which of its
 * rows have one. Batches come in order, and any may be left out.
 */
interface PageValues {
  /** All rows, in arrays that the next batch may reuse. It is the last call for its batch. */
  Vector decode(int first, Validity rows);

  /** The selected rows; or null if it is as cheap to decode them all. */
  default @Nullable Vector gather(int first, Validity rows, Selection selection) {
    return null;
  }

  /** Copies the values of rows that have no null to a kernel's lanes, if that saves a pass. */
  default boolean read(int first, int count, Column into) {
    return false;
  }

  /** The array, or a new one if it is too short. A batch may hold any number of lists' elements. */
  static int[] room(int[] array, int length) {
    return array.length >= length ? array : new int[length + length / 8];
  }

  static long[] room(long[] array, int length) {
    return array.length >= length ? array : new long[length + length / 8];
  }
}
