package dev.kindling.kernels.hash;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/**
 * One thread's way into a {@link StringTable}. It looks each entry of a dictionary up only once.
 */
final class StringLookup {
  /** A union or a rollup alternates between a few dictionaries. */
  private static final int DICTIONARIES = 4;

  /** Clearing this many ints costs about as much as looking one string up. */
  private static final int ENTRIES_PER_ROW = 64;

  private static final class Memo {
    final Vector entries;
    long rowsSeen;

    /** By entry, its number plus two, so that 0 is unknown and 1 absent. Empty until it pays. */
    int[] known = {};

    Memo(Vector entries) {
      this.entries = entries;
    }
  }

  private final StringTable table;
  private final boolean add;

  /** The most recently used is first. */
  private final List<Memo> memos = new ArrayList<>();

  StringLookup(StringTable table, boolean add) {
    this.table = table;
    this.add = add;
  }

  long retainedBytes() {
    long bytes = 0;
    for (Memo memo : memos) {
      bytes += 4L * memo.known.length;
    }
    return bytes;
  }

  void lookUp(Vector strings, int[] ids) {
    Vector loaded = strings.load();
    if (loaded instanceof DictionaryVector dictionary) {
      int[] known = known(dictionary);
      if (known.length > 0) {
        lookUp(dictionary, known, ids);
        return;
      }
    }
    table.lookUp(loaded.bytes(), add, ids);
  }

  private void lookUp(DictionaryVector dictionary, int[] known, int[] ids) {
    int rows = dictionary.size();
    int[] entries = dictionary.ids();
    long[] valid = dictionary.validity();
    int least = 0;
    if (valid == null) {
      for (int row = 0; row < rows; row++) {
        int id = known[entries[row]] - 2;
        ids[row] = id;
        least = Math.min(least, id);
      }
    } else {
      int ofNull = add && table.nullId() < 0 ? -2 : table.nullId();
      for (int row = 0; row < rows; row++) {
        int id = Bits.get(valid, row) ? known[entries[row]] - 2 : ofNull;
        ids[row] = id;
        least = Math.min(least, id);
      }
    }
    if (least == -2) {
      learn(dictionary, known, ids);
    }
  }

  private void learn(DictionaryVector dictionary, int[] known, int[] ids) {
    int[] unknown = new int[dictionary.size()];
    int count = 0;
    for (int row = 0; row < unknown.length; row++) {
      unknown[count] = row;
      count += ids[row] == -2 ? 1 : 0;
    }
    DictionaryVector missed = dictionary.gather(new Selection(unknown, count));
    int[] found = new int[count];
    table.lookUp(missed.bytes(), add, found);
    for (int i = 0; i < count; i++) {
      ids[unknown[i]] = found[i];
      if (!missed.isNull(i)) {
        known[missed.ids()[i]] = found[i] + 2;
      }
    }
  }

  @SuppressWarnings("ReferenceEquality") // That is a dictionary's identity.
  private int[] known(DictionaryVector dictionary) {
    Vector entries = dictionary.entries();
    int at = 0;
    while (at < memos.size() && memos.get(at).entries != entries) {
      at++;
    }
    Memo memo = at < memos.size() ? memos.remove(at) : new Memo(entries);
    memos.addFirst(memo);
    if (memos.size() > DICTIONARIES) {
      memos.removeLast();
    }
    memo.rowsSeen += dictionary.size();
    if (memo.known.length == 0 && memo.rowsSeen * ENTRIES_PER_ROW >= entries.size()) {
      memo.known = new int[entries.size()];
    }
    return memo.known;
  }
}
