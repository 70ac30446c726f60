package dev.kindling.kernels.vector;

import dev.kindling.kernels.data.Bits;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads batches in the format of {@link BatchCodec}, and joins them into one as it does. */
public final class BatchDecoder {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final Target[] columns;
  private int size;
  private int capacity;
  private long stringBytes;

  private byte[] source = {};
  private int position;

  /** Lengths or ids, on their way to an array of ints. */
  private long[] numbers = {};

  public BatchDecoder(List<ValueType> types) {
    columns = new Target[types.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = new Target(types.get(i));
    }
  }

  /** The rows since {@link #clear}. */
  public int size() {
    return size;
  }

  /** The bytes of strings since {@link #clear}; a dictionary's entries count once. */
  public long stringBytes() {
    return stringBytes;
  }

  /** The rows of the batch that starts at this index. */
  public int rowsAt(byte[] bytes, int start) {
    source = bytes;
    position = start;
    return (int) readVarint();
  }

  /** Copies the rows of the batch that starts at this index, and returns the index after it. */
  public int append(byte[] bytes, int start) {
    int rows = rowsAt(bytes, start);
    if (rows > capacity - size) {
      capacity = Math.max(size + rows, Math.min(4 * capacity, Batch.MAX_ROWS));
      for (Target column : columns) {
        column.grow();
      }
    }
    for (int i = 0; rows > 0 && i < columns.length; i++) {
      columns[i].read(rows);
    }
    size += rows;
    return position;
  }

  /** The rows so far, without a copy. They are good until {@link #clear}. */
  public Batch build() {
    Vector[] vectors = new Vector[columns.length];
    for (int i = 0; i < vectors.length; i++) {
      vectors[i] = columns[i].build();
    }
    return new Batch(size, vectors);
  }

  /** Starts again, in the same arrays. */
  public void clear() {
    for (Target column : columns) {
      column.hasNulls = false;
      column.high = null;
      column.entries = null;
      column.dataSize = 0;
    }
    size = 0;
    stringBytes = 0;
  }

  private long readVarint() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = source[position++];
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  private void unpack(long[] into, int at, int n) {
    byte[] bytes = source;
    int width = bytes[position++];
    long zigzag = width == Long.BYTES ? 0 : readVarint();
    long base = zigzag >>> 1 ^ -(zigzag & 1);
    int from = position;
    if (width == BatchCodec.ONE_BIT) {
      for (int i = 0; i < n; i++) {
        into[at + i] = base + (bytes[from + (i >>> 3)] >>> (i & 7) & 1);
      }
      position += Math.ceilDiv(n, Byte.SIZE);
      return;
    }
    position += n * width;
    if (width == 0) {
      Arrays.fill(into, at, at + n, base);
    } else if (width == 1) {
      for (int i = 0; i < n; i++) {
        into[at + i] = base + (bytes[from + i] & 0xFF);
      }
    } else if (width == Long.BYTES) {
      for (int i = 0; i < n; i++) {
        into[at + i] = (long) WORDS.get(bytes, from + i * Long.BYTES);
      }
    } else {
      long mask = (1L << (width * Byte.SIZE)) - 1;
      // A whole word cannot be read at the very end of the array.
      int whole = position <= bytes.length - Long.BYTES ? n : Math.max(0, n - 4);
      for (int i = 0; i < whole; i++, from += width) {
        into[at + i] = base + ((long) WORDS.get(bytes, from) & mask);
      }
      for (int i = whole; i < n; i++, from += width) {
        into[at + i] = base + partialWord(from, width);
      }
    }
  }

  private long partialWord(int from, int length) {
    long word = 0;
    for (int i = 0; i < length; i++) {
      word |= (source[from + i] & 0xFFL) << (i * Byte.SIZE);
    }
    return word;
  }

  private long[] unpack(int n) {
    if (numbers.length < n) {
      numbers = new long[capacity];
    }
    unpack(numbers, 0, n);
    return numbers;
  }

  /** Reads the lengths of strings that will lie from {@code first} on, and returns their sum. */
  private int readRanges(int n, int first, int[] starts, int[] lengths, int at) {
    long[] sizes = unpack(n);
    int end = first;
    for (int i = 0; i < n; i++) {
      starts[at + i] = end;
      lengths[at + i] = (int) sizes[i];
      end += (int) sizes[i];
    }
    stringBytes += end - first;
    return end - first;
  }

  /** One column's arrays. */
  private final class Target {
    private final ValueType type;
    private boolean hasNulls;
    private long[] validity = {};
    private long[] values = {};
    private long @Nullable [] high;
    private int[] starts = {};
    private int[] lengths = {};
    private byte[] data = {};
    private int dataSize;

    /** While the rows are those of one batch with a dictionary; {@link #starts} holds the ids. */
    private @Nullable BytesVector entries;

    Target(ValueType type) {
      this.type = type;
    }

    void grow() {
      if (type == ValueType.BYTES) {
        starts = Arrays.copyOf(starts, capacity);
        lengths = Arrays.copyOf(lengths, capacity);
      } else {
        values = Arrays.copyOf(values, capacity);
        high = high == null ? null : Arrays.copyOf(high, capacity);
      }
      int known = validity.length;
      validity = Arrays.copyOf(validity, Bits.words(capacity));
      Arrays.fill(validity, known, validity.length, -1L);
    }

    void read(int rows) {
      int flags = source[position++];
      if ((flags & (BatchCodec.SOME_NULL | BatchCodec.ALL_NULL)) != 0) {
        readNulls(rows, flags == BatchCodec.ALL_NULL);
      }
      if (type == ValueType.BYTES) {
        readStrings(rows, flags);
      } else {
        readNumbers(rows, flags);
      }
    }

    private void readNulls(int rows, boolean all) {
      if (!hasNulls) {
        hasNulls = true;
        Arrays.fill(validity, -1L);
      }
      for (int first = 0; first < rows; first += Long.SIZE) {
        int n = Math.min(Long.SIZE, rows - first);
        int length = all ? 0 : Math.ceilDiv(n, Byte.SIZE);
        long nulls = ~partialWord(position, length) & (-1L >>> -n);
        position += length;
        int row = size + first;
        validity[row >>> 6] &= ~(nulls << row);
        if ((row & 63) + n > Long.SIZE) {
          validity[(row >>> 6) + 1] &= ~(nulls >>> -row);
        }
      }
    }

    private void readNumbers(int rows, int flags) {
      if (flags == BatchCodec.ALL_NULL) {
        Arrays.fill(values, size, size + rows, 0);
      } else {
        unpack(values, size, rows);
      }
      if ((flags & BatchCodec.WIDE) != 0) {
        if (high == null) {
          high = new long[capacity];
          extendSigns(high, 0, size);
        }
        unpack(high, size, rows);
      } else if (high != null) {
        extendSigns(high, size, size + rows);
      }
    }

    private void extendSigns(long[] upper, int from, int to) {
      for (int row = from; row < to; row++) {
        upper[row] = values[row] >> 63;
      }
    }

    private void readStrings(int rows, int flags) {
      leaveDictionary(0, size);
      if (flags == BatchCodec.ALL_NULL) {
        Arrays.fill(starts, size, size + rows, 0);
        Arrays.fill(lengths, size, size + rows, 0);
      } else if ((flags & BatchCodec.DICTIONARY) == 0) {
        int length = readRanges(rows, dataSize, starts, lengths, size);
        appendData(source, position, length);
        position += length;
      } else {
        readDictionary(rows);
        if (size > 0) {
          leaveDictionary(size, size + rows);
        }
      }
    }

    /** The entries get arrays of their own, since a reader may keep them. */
    private void readDictionary(int rows) {
      int count = (int) readVarint();
      int[] from = new int[count];
      int[] sizes = new int[count];
      int length = readRanges(count, 0, from, sizes, 0);
      byte[] bytes = Arrays.copyOfRange(source, position, position + length);
      position += length;
      entries = new BytesVector(count, bytes, from, sizes, null);
      long[] ids = unpack(rows);
      for (int i = 0; i < rows; i++) {
        starts[size + i] = (int) ids[i];
      }
    }

    private void leaveDictionary(int from, int to) {
      if (entries != null) {
        int[] entryStarts = entries.starts();
        int[] entryLengths = entries.lengths();
        for (int row = from; row < to; row++) {
          int id = starts[row];
          starts[row] = dataSize + entryStarts[id];
          lengths[row] = entryLengths[id];
        }
        appendData(entries.data(), 0, entries.data().length);
        entries = null;
      }
    }

    private void appendData(byte[] bytes, int from, int length) {
      if (length > data.length - dataSize) {
        int needed = Math.addExact(dataSize, length);
        data = Arrays.copyOf(data, Math.max(needed, 2 * Math.min(data.length, Batch.MAX_BYTES)));
      }
      System.arraycopy(bytes, from, data, dataSize, length);
      dataSize += length;
    }

    Vector build() {
      long[] valid = hasNulls ? validity : null;
      if (type != ValueType.BYTES) {
        return new FlatVector(type, size, values, high, valid);
      }
      return entries != null
          ? new DictionaryVector(entries, size, starts, valid)
          : new BytesVector(size, data, starts, lengths, valid);
    }
  }
}
