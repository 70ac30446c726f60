package dev.kindling.bridge;

import dev.kindling.bridge.ColumnType.Kind;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.LaneVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of a batch as {@link UnsafeRow}s, end to end. They are filled a column at a time, so a
 * type is looked at once for each chunk and no class has to be generated for the schema.
 */
final class RowChunk {
  /** The room that a row keeps for a wide decimal or a calendar interval. */
  private static final int PAIR_WORDS = 2;

  /** The slots of a chunk should stay in a 32 KB first-level cache. */
  private static final int TARGET_WORDS = 2048;

  private static final int MAX_WORDS = Batch.MAX_BYTES / Long.BYTES;

  /** Up to here the call to copyMemory costs more than the copy. */
  private static final int SHORT_VALUE = 8 * Long.BYTES;

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final ColumnType[] types;
  private final int nullWords;
  private final int fixedWords;

  /** The words of a row whose strings and nested values are all empty. */
  private final int leastWords;

  private final int maxRows;

  /** Each row's first word, and the end of the last. */
  private int[] starts = {};

  /** While room is reserved, each row's size in words; then its next free word. */
  private int[] cursors = {};

  private long[] words = {};

  /** The batch's row that is this chunk's first. */
  private int from;

  private int count;

  RowChunk(List<ColumnType> columns) {
    types = columns.toArray(new ColumnType[0]);
    nullWords = UnsafeRow.calculateBitSetWidthInBytes(types.length) / Long.BYTES;
    fixedWords = nullWords + types.length;
    int least = fixedWords;
    for (ColumnType type : types) {
      least += takesPair(type) ? PAIR_WORDS : 0;
    }
    leastWords = least;
    maxRows =
        Math.clamp(
            Integer.highestOneBit(TARGET_WORDS / Math.max(fixedWords, 1)),
            Long.SIZE,
            Batch.MAX_ROWS);
  }

  void clear() {
    count = 0;
  }

  boolean holds(int index) {
    return index >= from && index < from + count;
  }

  void point(UnsafeRow target, int index) {
    int start = starts[index - from];
    target.pointTo(words, address(start), (starts[index - from + 1] - start) * Long.BYTES);
  }

  /** Writes as many rows as fit, and one at least. */
  void fill(Vector[] columns, int first, int end) {
    count = 0;
    for (int field = 0; field < columns.length; field++) {
      if (!(columns[field] instanceof LaneVector)) {
        columns[field] = columns[field].load();
      }
    }
    from = first;
    layOut(columns, Math.min(maxRows, end - first));
    for (int field = 0; field < columns.length; field++) {
      Vector column = columns[field];
      switch (column.type()) {
        case BYTES -> writeBytes(column.bytes(), field);
        case INT128 -> writeWideDecimals(column.flat(), field);
        default -> writeSlots(column, field);
      }
      writeNulls(column.validity(), field);
    }
  }

  /** Writes the columns' first rows, as the values of a vector of structs. */
  BytesVector toBytes(Vector[] columns, int rows, long @Nullable [] validity) {
    byte[] data = {};
    int[] offsets = new int[rows];
    int[] lengths = new int[rows];
    int used = 0;
    for (int first = 0; first < rows; first += count) {
      fill(columns, first, rows);
      int bytes = Math.multiplyExact(starts[count], Long.BYTES);
      int needed = Math.addExact(used, bytes);
      if (data.length < needed) {
        // The rows to come are taken to be a little longer than those so far.
        long more = (long) needed * (rows - first - count) / (first + count) * 9 / 8;
        data = Arrays.copyOf(data, Math.toIntExact(needed + Math.min(more, 8L * needed)));
      }
      Platform.copyMemory(words, address(0), data, (long) Platform.BYTE_ARRAY_OFFSET + used, bytes);
      for (int row = 0; row < count; row++) {
        offsets[first + row] = used + starts[row] * Long.BYTES;
        lengths[first + row] = (starts[row + 1] - starts[row]) * Long.BYTES;
      }
      used = needed;
    }
    return new BytesVector(rows, data, offsets, lengths, validity);
  }

  private void layOut(Vector[] columns, int rows) {
    if (cursors.length < rows) {
      cursors = new int[rows];
      starts = new int[rows + 1];
    }
    Arrays.fill(cursors, 0, rows, leastWords);
    for (int field = 0; field < columns.length; field++) {
      if (types[field].slotBytes() == 0 && !takesPair(types[field])) {
        reserve(columns[field].bytes(), rows);
      }
    }
    int used = 0;
    int row = 0;
    for (; row < rows && used <= MAX_WORDS; row++) {
      int size = cursors[row];
      starts[row] = used;
      cursors[row] = used + fixedWords;
      used += size;
    }
    starts[row] = used;
    if (words.length < used) {
      words = new long[used + Math.min(used, MAX_WORDS) / 4];
    } else {
      Arrays.fill(words, 0, used, 0);
    }
    count = row;
  }

  private void reserve(BytesVector strings, int rows) {
    int[] lengths = strings.lengths();
    long[] valid = strings.validity();
    for (int row = 0; row < rows; row++) {
      if (valid == null || Bits.get(valid, from + row)) {
        cursors[row] += (lengths[from + row] + 7) >>> 3;
      }
    }
  }

  private void writeSlots(Vector column, int field) {
    // Rows are compared and hashed by their bytes, so the rest of a slot must be zero.
    long mask = -1L >>> (Long.SIZE - types[field].slotBytes() * Byte.SIZE);
    int slot = nullWords + field;
    // A kernel's ints and doubles go straight in: flat() would first copy them to new longs.
    if (column instanceof LaneVector computed && computed.column().lane() == Lane.INT) {
      int[] values = computed.column().ints();
      for (int row = 0; row < count; row++) {
        words[starts[row] + slot] = values[from + row] & mask;
      }
    } else if (column instanceof LaneVector computed && computed.type() == ValueType.DOUBLE) {
      double[] values = computed.column().doubles();
      for (int row = 0; row < count; row++) {
        words[starts[row] + slot] = Double.doubleToRawLongBits(values[from + row]);
      }
    } else {
      long[] values = column.flat().values();
      for (int row = 0; row < count; row++) {
        words[starts[row] + slot] = values[from + row] & mask;
      }
    }
  }

  private void writeBytes(BytesVector strings, int field) {
    byte[] data = strings.data();
    int[] sources = strings.starts();
    int[] lengths = strings.lengths();
    long[] valid = strings.validity();
    boolean pair = takesPair(types[field]);
    for (int row = 0; row < count; row++) {
      if (valid == null || Bits.get(valid, from + row)) {
        int length = lengths[from + row];
        copy(data, sources[from + row], length, claim(row, field, length, (length + 7) >>> 3));
      } else if (pair) {
        claim(row, field, PAIR_WORDS * Long.BYTES, PAIR_WORDS);
      }
    }
  }

  private void copy(byte[] data, int start, int length, int word) {
    if (length > SHORT_VALUE || start > data.length - SHORT_VALUE) {
      Objects.checkFromIndexSize(start, length, data.length);
      Platform.copyMemory(
          data, (long) Platform.BYTE_ARRAY_OFFSET + start, words, address(word), length);
      return;
    }
    for (int done = 0; done < length; done += Long.BYTES) {
      int unused = Math.max(Long.BYTES - (length - done), 0) * Byte.SIZE;
      words[word++] = (long) LONGS.get(data, start + done) & (-1L >>> unused);
    }
  }

  /** Writes each value as the bytes of {@code BigInteger.toByteArray}. */
  private void writeWideDecimals(FlatVector values, int field) {
    for (int row = 0; row < count; row++) {
      if (values.isNull(from + row)) {
        claim(row, field, 0, PAIR_WORDS);
        continue;
      }
      long low = values.values()[from + row];
      long high = values.high(from + row);
      if (high == low >> 63) {
        int bytes = significantBytes(low);
        words[claim(row, field, bytes, PAIR_WORDS)] =
            Long.reverseBytes(low << (Long.SIZE - bytes * Byte.SIZE));
      } else {
        int bytes = significantBytes(high);
        int unused = Long.SIZE - bytes * Byte.SIZE;
        int word = claim(row, field, Long.BYTES + bytes, PAIR_WORDS);
        words[word] = Long.reverseBytes(unused == 0 ? high : (high << unused) | (low >>> -unused));
        words[word + 1] = Long.reverseBytes(low << unused);
      }
    }
  }

  /** With the sign bit. */
  static int significantBytes(long value) {
    return (Long.SIZE - Long.numberOfLeadingZeros(value ^ (value >> 63))) / Byte.SIZE + 1;
  }

  private void writeNulls(long @Nullable [] valid, int field) {
    if (valid == null) {
      return;
    }
    boolean keepsSlot = takesPair(types[field]);
    int end = from + count;
    for (int word = from >>> 6; word < Bits.words(end); word++) {
      for (long nulls = ~valid[word]; nulls != 0; nulls &= nulls - 1) {
        int index = Bits.lowest(word, nulls);
        if (index >= from && index < end) {
          int start = starts[index - from];
          words[start + (field >>> 6)] |= 1L << field;
          if (!keepsSlot) {
            words[start + nullWords + field] = 0;
          }
        }
      }
    }
  }

  /** Points the field's slot at the row's next free words, and returns the first of them. */
  private int claim(int row, int field, int length, int wordCount) {
    int cursor = cursors[row];
    cursors[row] = cursor + wordCount;
    words[starts[row] + nullWords + field] =
        (((long) (cursor - starts[row]) * Long.BYTES) << 32) | length;
    return cursor;
  }

  static boolean takesPair(ColumnType type) {
    return type.kind() == Kind.WIDE_DECIMAL || type.kind() == Kind.CALENDAR_INTERVAL;
  }

  private static long address(int word) {
    return Platform.LONG_ARRAY_OFFSET + (long) word * Long.BYTES;
  }
}
