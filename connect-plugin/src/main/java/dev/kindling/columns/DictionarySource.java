package dev.kindling.columns;

import dev.kindling.kernels.data.Column;

/** A vector of strings held as ids into a dictionary, so that a function runs once per entry. */
public interface DictionarySource {
  /** While this is the same object, by {@code ==}, the entries are the same. */
  Object dictionaryIdentity();

  /**
   * Writes ids and validity to the start of {@code into}, whose lane is INT. A null row has id 0.
   *
   * @param from the first row, a multiple of the block size
   * @param rows at most the block size
   */
  void readIds(int from, int rows, Column into);
}
