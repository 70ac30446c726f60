package dev.kindling.operator.write;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.Vector;
import java.util.Arrays;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;

/** Which rows of a page are null. */
final class DefinitionLevels {
  private final PageBuffer encoded = new PageBuffer();

  /** A bitmap of the null rows. It need not reach past the last of them. */
  private long[] nullRows = {};

  private int rows;
  private int nulls;

  int rows() {
    return rows;
  }

  int nulls() {
    return nulls;
  }

  /** Appends a column's rows, and returns those that are not null. */
  Vector append(Vector column) {
    int first = rows;
    int count = column.size();
    rows += count;
    long[] validity = column.validity();
    if (validity == null || Bits.allSet(validity, count)) {
      return column;
    }
    if (nullRows.length <= Bits.words(rows)) {
      nullRows = Arrays.copyOf(nullRows, 2 * Bits.words(rows));
    }
    long[] present = new long[Bits.words(count)];
    Bits.setFirst(present, count);
    for (int word = 0; word < present.length; word++) {
      long missing = present[word] & ~validity[word];
      present[word] ^= missing;
      nulls += Long.bitCount(missing);
      // The word straddles two of the page's. Two shifts, since one by 64 would shift nothing.
      nullRows[(first >>> 6) + word] |= missing << first;
      nullRows[(first >>> 6) + word + 1] |= missing >>> 1 >>> ~first;
    }
    return column.gather(Selection.of(present));
  }

  /** The levels behind their length, as a page starts. They are good until the next call. */
  BytesInput encode() {
    encoded.clear();
    if (rows >= HybridEncoder.GROUP && (nulls == 0 || nulls == rows)) {
      HybridEncoder.run(nulls == 0 ? 1 : 0, rows, 1, encoded);
    } else {
      long[] bits = Arrays.copyOf(nullRows, Bits.words(rows));
      int[] levels = new int[rows];
      for (int row = 0; row < levels.length; row++) {
        levels[row] = (int) (~bits[row >>> 6] >>> row) & 1;
      }
      HybridEncoder.encode(levels, rows, 1, encoded);
    }
    return BytesInput.concat(
        BytesInput.from(BytesUtils.intToBytes(encoded.size())), encoded.bytes());
  }

  void clear() {
    Arrays.fill(nullRows, 0);
    rows = 0;
    nulls = 0;
  }
}
