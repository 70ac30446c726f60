package dev.kindling.cache;

import dev.kindling.cache.ColumnType.Kind;
import dev.kindling.cache.Header.Encoding;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.expressions.UnsafeMapData;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.VariantType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.CalendarInterval;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.unsafe.types.VariantVal;
import org.jspecify.annotations.Nullable;

/** Values that lie behind a row's slots, each stored as the bytes that it has there. */
sealed class BytesVector extends CachedVector permits DictionaryVector {
  /** Each row's entry; null if every row has its own. */
  final @Nullable Packed ids;

  final Entries entries;
  private ColumnVector @Nullable [] children;

  /** Where each entry of a dictionary starts, decoded once for all chunks. */
  private int @Nullable [] entryStarts;

  BytesVector(ColumnType type, int rows, Header header, ByteBuffer in) {
    super(type, rows, header, in);
    ids = header.encoding() == Encoding.DICTIONARY ? new Packed(in, rows) : null;
    entries = new Entries(in);
  }

  private UTF8String bytes(int row) {
    return entries.get(ids == null ? row : (int) ids.get(row));
  }

  @Override
  public final @Nullable UTF8String getUTF8String(int row) {
    return isNullAt(row) ? null : bytes(row);
  }

  @Override
  public final byte @Nullable [] getBinary(int row) {
    return isNullAt(row) ? null : bytes(row).getBytes();
  }

  @Override
  public final @Nullable Decimal getDecimal(int row, int precision, int scale) {
    if (isNullAt(row)) {
      return null;
    }
    BigInteger unscaled = new BigInteger(bytes(row).getBytes());
    return Decimal.apply(new BigDecimal(unscaled, scale), precision, scale);
  }

  @Override
  public final @Nullable ColumnarArray getArray(int row) {
    if (isNullAt(row)) {
      return null;
    }
    UTF8String bytes = bytes(row);
    UnsafeArrayData array = new UnsafeArrayData();
    array.pointTo(entries.data(), bytes.getBaseOffset(), bytes.numBytes());
    return NestedVector.array(array, (ArrayType) type);
  }

  @Override
  public final @Nullable ColumnarMap getMap(int row) {
    if (isNullAt(row)) {
      return null;
    }
    UTF8String bytes = bytes(row);
    UnsafeMapData map = new UnsafeMapData();
    map.pointTo(entries.data(), bytes.getBaseOffset(), bytes.numBytes());
    return NestedVector.map(map, (MapType) type);
  }

  @Override
  public final ColumnVector getChild(int ordinal) {
    if (children == null) {
      children = NestedVector.children(this, rows, this::parts);
    }
    return children[ordinal];
  }

  private InternalRow parts(int row) {
    UTF8String bytes = bytes(row);
    byte[] data = entries.data();
    long address = bytes.getBaseOffset();
    return switch (type) {
      case StructType fields -> {
        UnsafeRow struct = new UnsafeRow(fields.length());
        struct.pointTo(data, address, bytes.numBytes());
        yield struct;
      }
      case VariantType _ ->
          NestedVector.parts(VariantVal.readFromUnsafeRow(bytes.numBytes(), data, address));
      default ->
          NestedVector.parts(
              new CalendarInterval(
                  Platform.getInt(data, address),
                  Platform.getInt(data, address + Integer.BYTES),
                  Platform.getLong(data, address + Long.BYTES)));
    };
  }

  @Override
  final void reserve(RowChunk chunk) {
    if (takesPair()) {
      chunk.reservePairs();
      return;
    }
    locate(chunk);
    int[] lengths = chunk.lengths();
    for (int row = 0; row < chunk.count(); row++) {
      chunk.reserve(row, lengths[row]);
    }
  }

  @Override
  final void write(RowChunk chunk, int field) {
    locate(chunk);
    byte[] data = entries.data();
    int[] starts = chunk.sources();
    int[] lengths = chunk.lengths();
    if (!takesPair()) {
      for (int row = 0; row < chunk.count(); row++) {
        chunk.append(row, field, data, starts[row], lengths[row]);
      }
      writeNulls(chunk, field);
      return;
    }
    writeNulls(chunk, field);
    for (int row = 0; row < chunk.count(); row++) {
      int length = lengths[row];
      chunk.appendPair(
          row,
          field,
          RowChunk.firstBytes(data, starts[row], length),
          RowChunk.firstBytes(data, starts[row] + Long.BYTES, length - Long.BYTES),
          columnType.kind() == Kind.CALENDAR_INTERVAL ? RowChunk.PAIR_BYTES : length);
    }
  }

  private boolean takesPair() {
    return columnType.kind() == Kind.WIDE_DECIMAL || columnType.kind() == Kind.CALENDAR_INTERVAL;
  }

  /** Fills the chunk's sources and lengths with those of this column's values. A null is empty. */
  private void locate(RowChunk chunk) {
    int count = chunk.count();
    int[] starts = chunk.sources();
    int[] lengths = chunk.lengths();
    if (ids == null) {
      entries.readStarts(chunk.from(), count + 1, starts);
      for (int row = 0; row < count; row++) {
        lengths[row] = starts[row + 1] - starts[row];
      }
      return;
    }
    if (entryStarts == null) {
      entryStarts = new int[entries.count() + 1];
      entries.readStarts(0, entryStarts.length, entryStarts);
    }
    ids.read(chunk.from(), count, starts);
    for (int row = 0; row < count; row++) {
      int id = starts[row];
      starts[row] = entryStarts[id];
      lengths[row] = isNullAt(chunk.from() + row) ? 0 : entryStarts[id + 1] - entryStarts[id];
    }
  }
}
