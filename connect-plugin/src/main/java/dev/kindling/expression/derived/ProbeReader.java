package dev.kindling.expression.derived;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.text.Needle;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.Vector;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Probe} on a column's strings: on a dictionary, once for each entry that occurs. */
final class ProbeReader implements DerivedColumnReader {
  /** Remembering the results for a larger dictionary would cost more than it saves. */
  static final int MAX_ENTRIES = 1 << 17;

  private final Text text;
  private final Probe probe;

  /** What the probe looks for, if that is all that it does. */
  private final @Nullable Needle needle;

  private final int[] scratch = new int[Block.ROWS];

  /** By id, the result plus one; 0 until it is known. */
  private int[] known = {};

  private @Nullable Vector entries;

  ProbeReader(Text text, Probe probe) {
    this.text = text;
    this.probe = probe;
    needle =
        text.edits().isEmpty()
                && probe instanceof Probe.Against(var relation, var part, var reversed)
                && relation == Relation.CONTAINS
                && !reversed
                && part.numBytes() > 0
            ? new Needle(part.getBytes())
            : null;
  }

  @Override
  public boolean isRowByRow(Batch batch) {
    return !(batch.column(text.column()).load() instanceof DictionaryVector);
  }

  @Override
  public void read(Batch batch, long[] wanted, Column into) {
    Vector strings = batch.column(text.column()).load();
    int rows = batch.size();
    Bits.copy(strings.validity(), 0, rows, into.valid());
    int[] results = into.lane() == Lane.INT ? into.ints() : scratch;
    if (strings instanceof DictionaryVector dictionary
        && dictionary.entries().size() <= MAX_ENTRIES) {
      lookUp(dictionary, wanted, into.valid(), results);
    } else {
      BytesVector values = strings.bytes();
      for (int word = 0; word < Block.WORDS; word++) {
        for (long left = wanted[word] & into.valid()[word]; left != 0; left &= left - 1) {
          int row = Bits.lowest(word, left);
          results[row] =
              needle == null ? probe.of(text.at(values, row)) : holds(values, row, needle);
        }
      }
    }
    if (into.lane() == Lane.BOOL) {
      pack(results, rows, into.bits());
    }
  }

  @SuppressWarnings("ReferenceEquality") // That is the dictionary's identity.
  private void lookUp(DictionaryVector dictionary, long[] wanted, long[] valid, int[] results) {
    if (dictionary.entries() != entries) {
      entries = dictionary.entries();
      known = new int[entries.size()];
    }
    int[] ids = dictionary.ids();
    int[] table = known;
    int all = 0;
    for (int row = 0; row < dictionary.size(); row++) {
      int result = table[ids[row]] - 1;
      results[row] = result;
      all |= result;
    }
    for (int word = 0; all < 0 && word < Block.WORDS; word++) {
      for (long left = wanted[word] & valid[word]; left != 0; left &= left - 1) {
        int row = Bits.lowest(word, left);
        if (table[ids[row]] == 0) {
          table[ids[row]] = probe.of(text.at(dictionary.entries().bytes(), ids[row])) + 1;
        }
        results[row] = table[ids[row]] - 1;
      }
    }
  }

  private static int holds(BytesVector values, int row, Needle needle) {
    int start = values.starts()[row];
    return needle.find(values.data(), start, start + values.lengths()[row]) < 0 ? 0 : 1;
  }

  private static void pack(int[] values, int rows, long[] bits) {
    for (int word = 0; word < Bits.words(rows); word++) {
      long packed = 0;
      for (int bit = 0; bit < Long.SIZE; bit++) {
        packed |= (values[word * Long.SIZE + bit] & 1L) << bit;
      }
      bits[word] = packed;
    }
  }
}
