package dev.kindling.cache;

import dev.kindling.kernels.data.Block;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;

/**
 * Some rows of a batch as {@link UnsafeRow}s, end to end, byte for byte what Spark's own writer
 * makes. They are filled a column at a time, so the choice of encoding is made once per chunk and
 * no class has to be generated for the schema.
 */
final class RowChunk {
  /** The room that a row keeps for a wide decimal or a calendar interval. */
  static final int PAIR_BYTES = 2 * Long.BYTES;

  /** The slots of a chunk should stay in a 32 KB first-level cache. */
  private static final int TARGET_WORDS = 2048;

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final int nullWords;
  private final int fixedWords;

  /** The most rows: whole words of a validity bitmap. */
  private final int capacity;

  /** Each row's first word, and the end of the last. */
  private final int[] starts;

  /** While room is reserved, each row's size in words; then its next free word. */
  private final int[] cursors;

  private final long[] numbers;
  private final int[] sources;
  private final int[] lengths;
  private long[] words = new long[0];
  private int from;
  private int count;

  RowChunk(int fields) {
    nullWords = UnsafeRow.calculateBitSetWidthInBytes(fields) / Long.BYTES;
    fixedWords = nullWords + fields;
    capacity =
        Math.clamp(
            Integer.highestOneBit(TARGET_WORDS / Math.max(fixedWords, 1)), Long.SIZE, Block.ROWS);
    starts = new int[capacity + 1];
    cursors = new int[capacity];
    numbers = new long[capacity];
    sources = new int[capacity + 1];
    lengths = new int[capacity];
  }

  /** Decodes as many rows as fit, from a multiple of 64 up to {@code end}. */
  void fill(CachedVector[] columns, int from, int end) {
    this.from = from;
    count = Math.min(capacity, end - from);
    Arrays.fill(cursors, 0, count, fixedWords);
    for (CachedVector column : columns) {
      column.reserve(this);
    }
    int used = 0;
    for (int row = 0; row < count; row++) {
      int size = cursors[row];
      starts[row] = used;
      cursors[row] = used + fixedWords;
      used += size;
    }
    starts[count] = used;
    if (words.length < used) {
      words = new long[used + used / 4];
    } else {
      Arrays.fill(words, 0, used, 0);
    }
    for (int field = 0; field < columns.length; field++) {
      columns[field].write(this, field);
    }
  }

  void point(UnsafeRow target, int row) {
    int start = starts[row];
    target.pointTo(words, address(start), (starts[row + 1] - start) * Long.BYTES);
  }

  /** The batch's row that is this chunk's first. */
  int from() {
    return from;
  }

  int count() {
    return count;
  }

  /** Scratch space for the column at work, as are {@link #sources} and {@link #lengths}. */
  long[] numbers() {
    return numbers;
  }

  int[] sources() {
    return sources;
  }

  int[] lengths() {
    return lengths;
  }

  void reserve(int row, int bytes) {
    cursors[row] += (bytes + 7) >>> 3;
  }

  void reservePairs() {
    for (int row = 0; row < count; row++) {
      reserve(row, PAIR_BYTES);
    }
  }

  void setSlot(int row, int field, long value) {
    words[starts[row] + nullWords + field] = value;
  }

  void setNull(int row, int field) {
    words[starts[row] + (field >>> 6)] |= 1L << field;
    setSlot(row, field, 0);
  }

  /** Copies a value into its reserved room. {@code data} has a word to spare after it. */
  void append(int row, int field, byte[] data, int start, int length) {
    int cursor = claim(row, field, length, (length + 7) >>> 3);
    if (length > 8 * Long.BYTES) {
      Platform.copyMemory(
          data, (long) Platform.BYTE_ARRAY_OFFSET + start, words, address(cursor), length);
      return;
    }
    // For a short value, the call to copyMemory costs more than the copy.
    for (int done = 0; done < length; done += Long.BYTES) {
      words[cursor++] = firstBytes(data, start + done, length - done);
    }
  }

  void appendPair(int row, int field, long first, long second, int length) {
    int cursor = claim(row, field, length, 2);
    words[cursor] = first;
    words[cursor + 1] = second;
  }

  /** The word at {@code start}, with zeros after its first {@code length} bytes. */
  static long firstBytes(byte[] data, int start, int length) {
    if (length <= 0) {
      return 0;
    }
    int unused = Math.max(Long.BYTES - length, 0) * Byte.SIZE;
    return (long) LONGS.get(data, start) & -1L >>> unused;
  }

  /** Points the field's slot at the row's next free words, and returns the first of them. */
  private int claim(int row, int field, int length, int wordCount) {
    int cursor = cursors[row];
    cursors[row] = cursor + wordCount;
    setSlot(row, field, (((long) (cursor - starts[row]) * Long.BYTES) << 32) | length);
    return cursor;
  }

  private static long address(int word) {
    return Platform.LONG_ARRAY_OFFSET + (long) word * Long.BYTES;
  }
}
