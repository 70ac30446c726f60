package dev.kindling.kernels.vector;

import dev.kindling.kernels.data.Bits;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Keeps copies of one column's values. Byte strings that all come from one dictionary stay ids. */
public final class VectorBuilder {
  private static final int MAX_ARRAY = Integer.MAX_VALUE - 16;

  /** Up to here a loop over words copies faster than {@link System#arraycopy} starts. */
  private static final int SHORT_STRING = 32;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private final ValueType type;
  private int size;
  private int capacity;

  /** All ones, but for the null rows. Null until there is one. */
  private long @Nullable [] validity;

  private long[] values = {};
  private long @Nullable [] high;

  /** Each row's start in {@link #data}; or while there is a {@link #dictionary}, its id. */
  private int[] starts = {};

  private int[] lengths = {};
  private byte[] data = {};
  private @Nullable BytesVector dictionary;
  private long stringBytes;

  public VectorBuilder(ValueType type) {
    this.type = type;
  }

  public ValueType type() {
    return type;
  }

  public int size() {
    return size;
  }

  public void appendNull() {
    reserve(1);
    if (type == ValueType.BYTES) {
      starts[size] = 0;
      lengths[size] = 0;
    } else {
      values[size] = 0;
    }
    Bits.set(nullable(), size++, false);
  }

  /** A value as {@link ValueType} describes it. */
  public void appendLong(long value) {
    reserve(1);
    if (high != null) {
      high[size] = value >> 63;
    }
    values[size++] = value;
  }

  public void appendInt128(long upper, long lower) {
    appendLong(lower);
    if (upper != lower >> 63) {
      wide()[size - 1] = upper;
    }
  }

  public void appendBytes(byte[] source, int start, int length) {
    int to = appendRoom(length);
    copy(source, start, data, to, length);
  }

  /**
   * Appends a byte string that the caller then writes, to {@link #data} from the returned index.
   */
  public int appendRoom(int length) {
    leaveDictionary();
    reserve(1);
    reserveData(stringBytes + length);
    int start = (int) stringBytes;
    starts[size] = start;
    lengths[size++] = length;
    stringBytes += length;
    return start;
  }

  public byte[] data() {
    return data;
  }

  public void append(Vector vector) {
    Vector loaded = vector.load();
    int rows = loaded.size();
    reserve(rows);
    if (type != ValueType.BYTES) {
      appendValues(loaded.flat());
    } else if (loaded instanceof DictionaryVector ids && keepsIds(ids.entries().bytes())) {
      System.arraycopy(ids.ids(), 0, starts, size, rows);
      stringBytes += Batch.stringBytes(ids, 0, rows);
    } else {
      leaveDictionary();
      appendStrings(loaded.bytes(), size);
    }
    long[] valid = loaded.validity();
    for (int word = 0; valid != null && word < Bits.words(rows); word++) {
      for (long nulls = ~valid[word]; nulls != 0; nulls &= nulls - 1) {
        int row = Bits.lowest(word, nulls);
        if (row >= rows) {
          break;
        }
        Bits.set(nullable(), size + row, false);
      }
    }
    size += rows;
  }

  /** The length of all byte strings, as if none were an id. */
  public long stringBytes() {
    return stringBytes;
  }

  /** The heap that it holds, or will once its ids have to become strings. */
  public long retainedBytes() {
    return (high == null ? 8L : 16L) * capacity + capacity / 8 + Math.max(data.length, stringBytes);
  }

  /**
   * The rows so far, without a copy. They are good until {@link #clear}, even if more are appended.
   */
  public Vector build() {
    if (type != ValueType.BYTES) {
      return new FlatVector(type, size, values, high, validity);
    }
    return dictionary != null
        ? new DictionaryVector(dictionary, size, starts, validity)
        : new BytesVector(size, data, starts, lengths, validity);
  }

  /** Starts again, in the same arrays. */
  public void clear() {
    size = 0;
    stringBytes = 0;
    validity = null;
    high = null;
    dictionary = null;
  }

  /** Makes room for so many more rows. */
  public void reserve(int rows) {
    if (rows > capacity - size) {
      grow(Math.max(Math.addExact(size, rows), grown(capacity)));
    }
  }

  private void grow(int rows) {
    if (type == ValueType.BYTES) {
      starts = Arrays.copyOf(starts, rows);
      lengths = Arrays.copyOf(lengths, rows);
    } else {
      values = Arrays.copyOf(values, rows);
      high = high == null ? null : Arrays.copyOf(high, rows);
    }
    if (validity != null) {
      int known = validity.length;
      validity = Arrays.copyOf(validity, Bits.words(rows));
      Arrays.fill(validity, known, validity.length, -1L);
    }
    capacity = rows;
  }

  private static int grown(int length) {
    return (int) Math.min(MAX_ARRAY, 2L * length);
  }

  private void reserveData(long bytes) {
    if (bytes > MAX_ARRAY) {
      throw new IllegalStateException("one column of a batch cannot hold " + bytes + " bytes");
    }
    if (bytes > data.length) {
      data = Arrays.copyOf(data, Math.max((int) bytes, grown(data.length)));
    }
  }

  private long[] nullable() {
    if (validity == null) {
      validity = new long[Bits.words(capacity)];
      Arrays.fill(validity, -1L);
    }
    return validity;
  }

  private long[] wide() {
    if (high == null) {
      high = new long[capacity];
      for (int row = 0; row < size; row++) {
        high[row] = values[row] >> 63;
      }
    }
    return high;
  }

  private void appendValues(FlatVector flat) {
    System.arraycopy(flat.values(), 0, values, size, flat.size());
    if (flat.high() != null || high != null) {
      long[] upper = wide();
      for (int row = 0; row < flat.size(); row++) {
        upper[size + row] = flat.high(row);
      }
    }
  }

  @SuppressWarnings("ReferenceEquality") // That is a dictionary's identity.
  private boolean keepsIds(BytesVector entries) {
    if (size == 0) {
      dictionary = entries;
    }
    return dictionary == entries;
  }

  private void leaveDictionary() {
    if (dictionary != null) {
      BytesVector strings = build().bytes();
      dictionary = null;
      stringBytes = 0;
      // A vector that was built earlier goes on reading its ids.
      starts = new int[capacity];
      appendStrings(strings, 0);
    }
  }

  private void appendStrings(BytesVector strings, int at) {
    int rows = strings.size();
    reserveData(stringBytes + Batch.stringBytes(strings, 0, rows));
    byte[] source = strings.data();
    int[] from = strings.starts();
    int[] sizes = strings.lengths();
    int end = (int) stringBytes;
    for (int row = 0; row < rows; row++) {
      int length = sizes[row];
      copy(source, from[row], data, end, length);
      starts[at + row] = end;
      lengths[at + row] = length;
      end += length;
    }
    stringBytes = end;
  }

  /** Copies a string to the end of what an array holds: it may overwrite some bytes after it. */
  public static void copy(byte[] source, int from, byte[] target, int to, int length) {
    if (length > SHORT_STRING
        || from > source.length - SHORT_STRING
        || to > target.length - SHORT_STRING) {
      System.arraycopy(source, from, target, to, length);
      return;
    }
    WORDS.set(target, to, (long) WORDS.get(source, from));
    WORDS.set(target, to + 8, (long) WORDS.get(source, from + 8));
    WORDS.set(target, to + 16, (long) WORDS.get(source, from + 16));
    WORDS.set(target, to + 24, (long) WORDS.get(source, from + 24));
  }
}
