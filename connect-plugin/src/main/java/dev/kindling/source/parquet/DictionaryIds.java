package dev.kindling.source.parquet;

import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.Vector;
import org.jspecify.annotations.Nullable;

/** A page of dictionary ids. They stay ids: a value is looked up only when it is read. */
final class DictionaryIds implements PageValues {
  /** An id costs about this many times as much to unpack alone as in a run. */
  private static final int SPARSE = 8;

  private final Vector entries;
  private final Runs runs;
  private int[] ids = {};

  /** The index of the value that the runs are at. */
  private int position;

  DictionaryIds(Vector dictionary, Bytes page) {
    // A chunk of nulls may have an empty dictionary, and a page of nulls may lack even the width.
    entries =
        dictionary.size() > 0 ? dictionary : DictionaryVector.nulls(dictionary.type(), 0).entries();
    runs = new Runs(page, page.remaining() == 0 ? 1 : page.readByte(), dictionary.size());
  }

  @Override
  public Vector decode(int first, Validity rows) {
    ids = PageValues.room(ids, rows.rows());
    runs.skip(first - position);
    runs.readInts(ids, 0, rows.values());
    position = first + rows.values();
    rows.spread(ids);
    return new DictionaryVector(entries, rows.rows(), ids, rows.bits());
  }

  @Override
  public @Nullable Vector gather(int first, Validity rows, Selection selection) {
    if (selection.count() > rows.rows() / SPARSE || !selection.ascends()) {
      return null;
    }
    runs.skip(first - position);
    position = first;
    Validity selected = rows.select(selection);
    int[] picked = new int[selection.count()];
    runs.peek(rows.valueIndexes(selection), selected.values(), picked);
    selected.spread(picked);
    return new DictionaryVector(entries, picked.length, picked, selected.bits());
  }
}
