package dev.kindling.source.cache;

import dev.kindling.bridge.ColumnType;
import dev.kindling.bridge.ColumnType.Kind;
import dev.kindling.kernels.data.Bits;
import dev.kindling.source.cache.Header.Encoding;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntPredicate;
import org.apache.spark.sql.catalyst.util.CollationFactory;
import org.apache.spark.sql.execution.columnar.DOUBLE;
import org.apache.spark.sql.execution.columnar.FLOAT;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.UTF8String;

/** Encodes the columns of staged rows, one after another, each in the encoding that suits it. */
final class ColumnEncoder {
  /** A dictionary may hold an entry for every second row, or this many. */
  private static final int SMALL_DICTIONARY = 16;

  private final StagedRows staged;
  private final int rows;
  private final long[] numbers;
  private final long[] valid;
  private ByteBuffer out = ByteBuffer.allocate(0);
  private int nulls;
  private long decodedBytes;

  ColumnEncoder(StagedRows staged) {
    this.staged = staged;
    rows = staged.count();
    numbers = new long[rows];
    valid = new long[Bits.words(rows)];
  }

  byte[] encode(int column, ColumnType type) {
    Arrays.fill(valid, 0);
    for (int row = 0; row < rows; row++) {
      valid[row >>> 6] |= (staged.isNull(row, column) ? 0L : 1L) << row;
    }
    nulls = rows - Bits.count(valid);
    decodedBytes += (long) nulls * Integer.BYTES + (long) (rows - nulls) * type.slotBytes();
    if (type.slotBytes() > 0) {
      int unused = Long.SIZE - type.slotBytes() * Byte.SIZE;
      for (int row = 0; row < rows; row++) {
        numbers[row] = staged.slot(row, column) << unused >> unused;
      }
      writeNumbers(type.kind());
    } else {
      writeValues(column, type);
    }
    return Arrays.copyOf(out.array(), out.position());
  }

  /** The size of the columns so far, without their encodings: see {@link StoredBatch#of}. */
  long decodedBytes() {
    return decodedBytes;
  }

  private void writeNumbers(Kind kind) {
    // A null takes another row's value, so that it widens neither the offsets nor the bounds.
    if (nulls > 0) {
      long filler = nulls == rows ? 0 : numbers[firstValid()];
      for (int row = 0; row < rows; row++) {
        numbers[row] = Bits.get(valid, row) ? numbers[row] : filler;
      }
    }
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (long number : numbers) {
      min = Math.min(min, number);
      max = Math.max(max, number);
    }
    Bounds bounds =
        switch (kind) {
          case FLOAT -> Bounds.ofFloating(valid, row -> Float.intBitsToFloat((int) numbers[row]));
          case DOUBLE -> Bounds.ofFloating(valid, row -> Double.longBitsToDouble(numbers[row]));
          default -> new Bounds(rowOf(min), rowOf(max));
        };
    if (kind == Kind.BOOLEAN) {
      begin(new Header(Encoding.BITS, nulls, bounds), valid.length * Long.BYTES);
      long[] bits = new long[valid.length];
      for (int row = 0; row < rows; row++) {
        Bits.set(bits, row, numbers[row] != 0);
      }
      writeBitmap(bits);
    } else {
      begin(new Header(Encoding.NUMBERS, nulls, bounds), Packed.maxBytes(rows));
      Packed.write(numbers, rows, min, max, out);
    }
  }

  private void writeValues(int column, ColumnType type) {
    UTF8String[] values = new UTF8String[rows];
    int length = 0;
    int longest = 0;
    for (int row = 0; row < rows; row++) {
      values[row] = Bits.get(valid, row) ? staged.value(row, column) : UTF8String.EMPTY_UTF8;
      length += values[row].numBytes();
      longest = Math.max(longest, values[row].numBytes());
    }
    decodedBytes += length + (long) (rows - nulls) * Integer.BYTES;
    if (type.kind() == Kind.WIDE_DECIMAL && longest <= Long.BYTES) {
      Arrays.setAll(numbers, row -> bigEndian(values[row]));
      writeNumbers(Kind.LONG);
    } else if (!writeDictionary(values, length, type)) {
      Bounds bounds = bounds(values, rows, row -> Bits.get(valid, row), type);
      begin(new Header(Encoding.PLAIN, nulls, bounds), Entries.maxBytes(rows, length));
      Entries.write(values, rows, out);
    }
  }

  /** Writes nothing, and returns false, if too many values are distinct. */
  private boolean writeDictionary(UTF8String[] values, int length, ColumnType type) {
    UTF8String[] entries = new UTF8String[Math.max(rows / 2, SMALL_DICTIONARY)];
    entries[0] = UTF8String.EMPTY_UTF8;
    Map<UTF8String, Integer> ids = new HashMap<>();
    for (int row = 0; row < rows; row++) {
      Integer id = Bits.get(valid, row) ? ids.get(values[row]) : Integer.valueOf(0);
      if (id == null) {
        if (ids.size() == entries.length) {
          return false;
        }
        id = ids.size();
        entries[id] = values[row];
        ids.put(values[row], id);
      }
      numbers[row] = id;
    }
    int count = Math.max(ids.size(), 1);
    Bounds bounds = bounds(entries, ids.size(), _ -> true, type);
    begin(
        new Header(
            Encoding.DICTIONARY,
            nulls,
            new Bounds(rowOf(bounds.least()), rowOf(bounds.greatest()))),
        Packed.maxBytes(rows) + Entries.maxBytes(count, length));
    Packed.write(numbers, rows, 0, count - 1, out);
    Entries.write(entries, count, out);
    return true;
  }

  private static Bounds bounds(UTF8String[] values, int count, IntPredicate live, ColumnType type) {
    if (type.sql() instanceof StringType string) {
      Comparator<UTF8String> order =
          CollationFactory.fetchCollation(string.collationId()).comparator;
      return Bounds.of(count, live, i -> values[i], order);
    }
    return type.kind() == Kind.WIDE_DECIMAL
        ? Bounds.of(count, live, i -> new BigInteger(values[i].getBytes()), BigInteger::compareTo)
        : new Bounds(0, 0);
  }

  /** Starts a column, with room for a body of this size. */
  private void begin(Header header, int bodyBytes) {
    int bytes = Math.addExact(Header.BYTES + valid.length * Long.BYTES, bodyBytes);
    if (out.capacity() < bytes) {
      out = ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
    header.write(out.clear());
    if (nulls > 0) {
      writeBitmap(valid);
    }
  }

  private void writeBitmap(long[] bits) {
    for (long word : bits) {
      out.putLong(word);
    }
  }

  private int firstValid() {
    int row = 0;
    while (!Bits.get(valid, row)) {
      row++;
    }
    return row;
  }

  /** The first row that holds this number and is not null; 0 if all are null. */
  private int rowOf(long number) {
    for (int row = 0; row < rows; row++) {
      if (numbers[row] == number && Bits.get(valid, row)) {
        return row;
      }
    }
    return 0;
  }

  /** The value of at most eight two's-complement bytes. */
  private static long bigEndian(UTF8String bytes) {
    long value = 0;
    for (int i = 0; i < bytes.numBytes(); i++) {
      value =
          i == 0 ? bytes.getByte(0) : value << Byte.SIZE | Byte.toUnsignedLong(bytes.getByte(i));
    }
    return value;
  }
}
