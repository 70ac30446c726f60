package dev.kindling.columns;

import dev.kindling.kernels.data.Column;
import org.apache.spark.unsafe.types.UTF8String;

/** A vector of strings held as ids into a dictionary, so that a function runs once per entry. */
public interface DictionarySource {
  /** The number of entries, at least one. No two have the same bytes. */
  int dictionarySize();

  /** A view on an entry, never null. A vector of nothing but nulls has one, the empty string. */
  UTF8String entry(int id);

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
