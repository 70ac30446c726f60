package dev.kindling.kernels.sort;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import java.util.List;

/**
 * A stable sort of row numbers.
 *
 * <p>Each row is one long: its number in the lower bits, and above it as much of its normalised key
 * as fits. A part of the key takes only the bits that its range among these rows needs, so several
 * narrow columns are sorted in one go. Rows that then tie are sorted by the rest of their keys in
 * the same way.
 */
public final class RowSorter {
  /** Up to here comparing rows is cheaper than packing their keys. */
  private static final int FEW = 6;

  /** With this many key bits more than it takes to number the rows, ties are usually rare. */
  private static final int SPARE_BITS = 8;

  private final SortColumn[] columns;
  private final long[] words;
  private final long[] scratch;
  private final RadixSort radix;
  private final int rowBits;
  private final int rowMask;

  private RowSorter(Batch batch, List<SortField> fields) {
    columns = new SortColumn[fields.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = new SortColumn(ranked(batch.column(fields.get(i).column())), fields.get(i));
    }
    words = new long[batch.size()];
    for (int row = 0; row < words.length; row++) {
      words[row] = row;
    }
    scratch = new long[words.length];
    radix = new RadixSort(words, scratch);
    rowBits = bits(words.length);
    rowMask = (int) ((1L << rowBits) - 1);
  }

  /** The batch's rows in order. Rows that tie keep the order that they had. */
  public static int[] sort(Batch batch, List<SortField> fields) {
    int[] rows = new int[batch.size()];
    if (rows.length > 1) {
      RowSorter sorter = new RowSorter(batch, fields);
      sorter.sort(0, rows.length, 0, 0);
      for (int i = 0; i < rows.length; i++) {
        rows[i] = (int) sorter.words[i] & sorter.rowMask;
      }
    }
    return rows;
  }

  /** The most heap that sorting takes for each row, the result included. */
  public static int bytesPerRow(List<ValueType> types, List<SortField> fields) {
    int bytes = 2 * Long.BYTES + Integer.BYTES;
    for (SortField field : fields) {
      bytes +=
          switch (types.get(field.column())) {
            case FLOAT, DOUBLE, BYTES -> Long.BYTES;
            case BOOLEAN, BYTE, SHORT, INT, LONG, INT128 -> 0;
          };
    }
    return bytes;
  }

  /** Replaces the strings of a small dictionary by their ranks, which take few bits. */
  private static Vector ranked(Vector vector) {
    if (!(vector.load() instanceof DictionaryVector dictionary
        && dictionary.entries() instanceof BytesVector entries
        && entries.size() <= vector.size() / 2)) {
      return vector;
    }
    Batch batch = new Batch(entries.size(), entries);
    List<SortField> ascending = List.of(new SortField(0, true, true));
    SortKeys keys = new SortKeys(batch, ascending);
    int[] order = sort(batch, ascending);
    long[] ranks = new long[order.length];
    for (int i = 1; i < order.length; i++) {
      ranks[order[i]] = keys.compare(order[i - 1], keys, order[i]) == 0 ? ranks[order[i - 1]] : i;
    }
    long[] values = new Selection(dictionary.ids(), vector.size()).gather(ranks);
    return new FlatVector(ValueType.INT, values.length, values, dictionary.validity());
  }

  /** Sorts rows that are in ascending order of number, and tie up to this part of this column. */
  private void sort(int from, int to, int column, int part) {
    while (to - from > FEW && column < columns.length) {
      for (int i = from; i < to; i++) {
        words[i] &= rowMask;
      }
      int free = Long.SIZE - 1;
      int enough = Math.max(rowBits, free - bits(to - from) - SPARE_BITS);
      while (column < columns.length && free > enough) {
        part = Math.max(part, columns[column].firstPart());
        boolean more = columns[column].part(part, words, rowMask, from, to, scratch);
        free -= pack(from, to, free);
        if (free < rowBits) {
          // Its lower bits did not fit. Among rows that tie, the same part has a smaller range.
          free = rowBits;
        } else if (more) {
          part++;
        } else {
          column++;
          part = 0;
        }
      }
      radix.sort(from, to, free);
      if (column == columns.length) {
        return;
      }
      // The longest run of ties is left to this loop, which bounds the depth of the recursion.
      int longestFrom = from;
      int longestTo = from;
      for (int start = from, end; start < to; start = end) {
        end = endOfTies(start, to);
        if (end - start > longestTo - longestFrom) {
          sort(longestFrom, longestTo, column, part);
          longestFrom = start;
          longestTo = end;
        } else if (end - start > 1) {
          sort(start, end, column, part);
        }
      }
      from = longestFrom;
      to = longestTo;
    }
    if (column < columns.length) {
      insertionSort(from, to, column);
    }
  }

  /**
   * Adds the parts in {@link #scratch} to the words, below bit {@code free}.
   *
   * @return the bits that they need. If there are fewer, only their upper bits have been added.
   */
  private int pack(int from, int to, int free) {
    long first = scratch[from];
    long min = first;
    long max = first;
    long differences = 0;
    for (int i = from; i < to; i++) {
      min = Math.min(min, scratch[i]);
      max = Math.max(max, scratch[i]);
      differences |= scratch[i] ^ first;
    }
    if (differences == 0) {
      return 0;
    }
    int top = bits(max - min);
    int needed = top - Long.numberOfTrailingZeros(differences);
    int taken = Math.min(needed, free - rowBits);
    int down = top - taken;
    int up = free - taken;
    for (int i = from; i < to; i++) {
      words[i] |= (scratch[i] - min) >>> down << up;
    }
    return needed;
  }

  private int endOfTies(int start, int to) {
    long key = words[start] >>> rowBits;
    int end = start + 1;
    while (end < to && words[end] >>> rowBits == key) {
      end++;
    }
    return end;
  }

  private void insertionSort(int from, int to, int column) {
    for (int i = from + 1; i < to; i++) {
      long word = words[i];
      int at = i;
      while (at > from && isAfter((int) words[at - 1] & rowMask, (int) word & rowMask, column)) {
        words[at] = words[at - 1];
        at--;
      }
      words[at] = word;
    }
  }

  private boolean isAfter(int row, int other, int firstColumn) {
    for (int i = firstColumn; i < columns.length; i++) {
      int order = columns[i].compare(row, columns[i], other);
      if (order != 0) {
        return order > 0;
      }
    }
    return false;
  }

  /** The significant bits of an unsigned value. */
  private static int bits(long value) {
    return Long.SIZE - Long.numberOfLeadingZeros(value);
  }
}
