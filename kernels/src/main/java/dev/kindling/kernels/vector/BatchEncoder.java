package dev.kindling.kernels.vector;

import dev.kindling.kernels.data.Bits;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Writes batches end to end into one array, in the format of {@link BatchCodec}. */
public final class BatchEncoder {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private static final int MAX_ARRAY = Integer.MAX_VALUE - 16;

  /** Room for a column's flags and varints, and for copies that write past their end. */
  private static final int SLACK = 64;

  /** A dictionary with more entries than this for each row is unlikely to repeat any. */
  private static final int MAX_ENTRIES_PER_ROW = 64;

  private byte[] bytes = {};
  private int size;

  // The rows that are being written: `count` of `rows`, starting at `from`.
  private int[] rows = {};
  private int from;
  private int count;
  private int[] allRows = {};

  // One column of those rows.
  private long[] numbers = {};
  private int[] positions = {};
  private long[] valid = {};
  private int[] nullRows = {};
  private int nulls;
  private int firstValid;

  /** By dictionary id: one more than the entry's place in what is written. All 0 between calls. */
  private int[] places = {};

  private int[] usedEntries = {};

  /** The first {@link #size} have been written. */
  public byte[] bytes() {
    return bytes;
  }

  public int size() {
    return size;
  }

  /** Starts again, in the same array. */
  public void clear() {
    size = 0;
  }

  public void append(Batch batch) {
    if (allRows.length < batch.size()) {
      allRows = Selection.range(0, batch.size()).rows();
    }
    append(batch, allRows, 0, batch.size());
  }

  /** Writes {@code count} of the listed rows, from {@code rows[from]} on, as one batch. */
  public void append(Batch batch, int[] rows, int from, int count) {
    this.rows = rows;
    this.from = from;
    this.count = count;
    if (numbers.length < count) {
      int capacity = Math.max(count, Math.min(2 * count, Batch.MAX_ROWS));
      numbers = new long[capacity];
      positions = new int[capacity];
      nullRows = new int[capacity];
      valid = new long[Bits.words(capacity)];
    }
    reserve(0);
    writeVarint(count);
    for (int i = 0; count > 0 && i < batch.width(); i++) {
      writeColumn(batch.column(i).load());
    }
  }

  private void writeColumn(Vector vector) {
    reserve(count / Byte.SIZE);
    int flags = size++;
    findNulls(vector.validity());
    if (nulls == count) {
      bytes[flags] = BatchCodec.ALL_NULL;
      return;
    }
    if (nulls > 0) {
      for (int word = 0; word < Bits.words(count); word++) {
        WORDS.set(bytes, size + word * Long.BYTES, valid[word]);
      }
      size += Math.ceilDiv(count, Byte.SIZE);
    }
    int encoding;
    if (vector instanceof DictionaryVector dictionary) {
      int[] ids = dictionary.ids();
      for (int i = 0; i < count; i++) {
        positions[i] = ids[rows[from + i]];
      }
      encoding = writeValues(dictionary.entries(), withoutNulls(positions, 0), 0, true);
    } else if (nulls > 0) {
      encoding = writeValues(vector, withoutNulls(rows, from), 0, false);
    } else {
      encoding = writeValues(vector, rows, from, false);
    }
    bytes[flags] = (byte) (encoding | (nulls > 0 ? BatchCodec.SOME_NULL : 0));
  }

  private void findNulls(long @Nullable [] validity) {
    nulls = 0;
    if (validity == null) {
      return;
    }
    int found = 0;
    for (int first = 0; first < count; first += Long.SIZE) {
      int end = Math.min(count, first + Long.SIZE);
      long word = 0;
      for (int i = first; i < end; i++) {
        int row = rows[from + i];
        word |= (validity[row >>> 6] >>> row & 1) << i;
      }
      valid[first >>> 6] = word;
      for (long unset = ~word & (-1L >>> -end); unset != 0; unset &= unset - 1) {
        nullRows[found++] = first + Long.numberOfTrailingZeros(unset);
      }
    }
    nulls = found;
    firstValid = 0;
    while (firstValid < nulls && nullRows[firstValid] == firstValid) {
      firstValid++;
    }
  }

  /** A null row may hold anything, so it is written as a copy of one that is not null. */
  private int[] withoutNulls(int[] at, int start) {
    System.arraycopy(at, start, positions, 0, count);
    for (int i = 0; i < nulls; i++) {
      positions[nullRows[i]] = positions[firstValid];
    }
    return positions;
  }

  /** Writes the values at {@code at[start]} and on, and returns their flags. */
  private int writeValues(Vector values, int[] at, int start, boolean areEntries) {
    if (values instanceof BytesVector strings) {
      if (areEntries && writeDictionary(strings)) {
        return BatchCodec.DICTIONARY;
      }
      writeStrings(strings, at, start, count, nulls);
      return 0;
    }
    FlatVector flat = values.flat();
    writeNumbers(flat.values(), at, start);
    long[] high = flat.high();
    if (high == null) {
      return 0;
    }
    writeNumbers(high, at, start);
    return BatchCodec.WIDE;
  }

  /** Writes the entries that {@link #positions} lists, and their ids, if half the rows repeat. */
  private boolean writeDictionary(BytesVector entries) {
    int most = count / 2;
    if (entries.size() / MAX_ENTRIES_PER_ROW > count || most < 2) {
      return false;
    }
    if (places.length < entries.size()) {
      places = new int[entries.size()];
    }
    if (usedEntries.length <= most) {
      usedEntries = new int[numbers.length];
    }
    int used = 0;
    for (int i = 0; i < count && used <= most; i++) {
      int id = positions[i];
      if (places[id] == 0) {
        usedEntries[used++] = id;
        places[id] = used;
      }
    }
    if (used <= most) {
      writeVarint(used);
      writeStrings(entries, usedEntries, 0, used, 0);
      for (int i = 0; i < count; i++) {
        numbers[i] = places[positions[i]] - 1L;
      }
      pack(count, 0, used - 1);
    }
    for (int i = 0; i < used; i++) {
      places[usedEntries[i]] = 0;
    }
    return used <= most;
  }

  private void writeStrings(BytesVector strings, int[] at, int start, int n, int nullCount) {
    int[] lengths = strings.lengths();
    long[] sizes = numbers;
    for (int i = 0; i < n; i++) {
      sizes[i] = lengths[at[start + i]];
    }
    for (int i = 0; i < nullCount; i++) {
      sizes[nullRows[i]] = 0;
    }
    long total = 0;
    for (int i = 0; i < n; i++) {
      total += sizes[i];
    }
    pack(n);
    reserve(total);
    byte[] source = strings.data();
    byte[] target = bytes;
    int[] starts = strings.starts();
    int end = size;
    for (int i = 0; i < n; i++) {
      int length = (int) sizes[i];
      VectorBuilder.copy(source, starts[at[start + i]], target, end, length);
      end += length;
    }
    size = end;
  }

  private void writeNumbers(long[] values, int[] at, int start) {
    long[] gathered = numbers;
    for (int i = 0, n = count; i < n; i++) {
      gathered[i] = values[at[start + i]];
    }
    pack(count);
  }

  /** Writes the first {@code n} of {@link #numbers}. */
  private void pack(int n) {
    long[] values = numbers;
    long min = values[0];
    long max = min;
    for (int i = 1; i < n; i++) {
      min = Math.min(min, values[i]);
      max = Math.max(max, values[i]);
    }
    pack(n, min, max);
  }

  private void pack(int n, long min, long max) {
    long[] values = numbers;
    int width = Long.BYTES - Long.numberOfLeadingZeros(max - min) / Byte.SIZE;
    reserve((long) n * width);
    byte[] target = bytes;
    target[size++] = (byte) (max - min == 1 ? BatchCodec.ONE_BIT : width);
    if (width < Long.BYTES) {
      writeVarint(min << 1 ^ min >> 63);
    }
    int at = size;
    if (max - min == 1) {
      for (int first = 0; first < n; first += Long.SIZE) {
        long word = 0;
        for (int i = first, end = Math.min(n, first + Long.SIZE); i < end; i++) {
          word |= (values[i] - min) << i;
        }
        WORDS.set(target, at + first / Byte.SIZE, word);
      }
      size += Math.ceilDiv(n, Byte.SIZE);
      return;
    }
    if (width == 1) {
      for (int i = 0; i < n; i++) {
        target[at + i] = (byte) (values[i] - min);
      }
    } else if (width == Long.BYTES) {
      for (int i = 0; i < n; i++) {
        WORDS.set(target, at + i * Long.BYTES, values[i]);
      }
    } else if (width > 0) {
      // Each word's upper bytes are overwritten by the next.
      for (int i = 0; i < n; i++, at += width) {
        WORDS.set(target, at, values[i] - min);
      }
    }
    size += n * width;
  }

  private void writeVarint(long value) {
    long left = value;
    for (; (left & ~0x7FL) != 0; left >>>= 7) {
      bytes[size++] = (byte) (left | 0x80);
    }
    bytes[size++] = (byte) left;
  }

  private void reserve(long more) {
    long needed = size + more + SLACK;
    if (needed > bytes.length) {
      if (needed > MAX_ARRAY) {
        throw new IllegalStateException("one array cannot hold " + needed + " bytes of batches");
      }
      bytes = Arrays.copyOf(bytes, (int) Math.min(MAX_ARRAY, Math.max(needed, 2L * bytes.length)));
    }
  }
}
