package dev.kindling.columns;

import dev.kindling.kernels.data.Column;

/** A Spark column vector that can fill a kernel's column in bulk. */
public interface BlockSource {
  /**
   * Writes values and validity to the start of {@code into}, whose lane is {@link Lanes#of} the
   * vector's type.
   *
   * @param from the first row, a multiple of the block size
   * @param rows at most the block size
   */
  void read(int from, int rows, Column into);
}
