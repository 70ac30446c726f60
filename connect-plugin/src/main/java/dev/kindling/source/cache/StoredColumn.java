package dev.kindling.source.cache;

import static java.util.Objects.requireNonNull;

import dev.kindling.bridge.CatalystValues;
import dev.kindling.bridge.ColumnType;
import dev.kindling.bridge.DecimalBytes;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.LazyVector;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.source.cache.Header.Encoding;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.spark.sql.execution.columnar.DOUBLE;
import org.apache.spark.sql.execution.columnar.INT;
import org.apache.spark.sql.execution.columnar.LONG;
import org.jspecify.annotations.Nullable;

/** A view on one column of a stored batch. Opening it decodes nothing but the header. */
final class StoredColumn {
  private final ColumnType type;
  private final int rows;
  private final Header header;
  private final ByteBuffer in;

  /** The values, or a dictionary's ids; null for booleans and plain bytes. */
  private final @Nullable Packed numbers;

  private final @Nullable Entries entries;
  private final int bodyStart;
  private long @Nullable [] validity;
  private long @Nullable [] booleans;
  private @Nullable Vector dictionary;

  // The slices share these, since new arrays would not be in the processor's cache.
  private long[] runValues = {};
  private int[] runIds = {};

  StoredColumn(ColumnType type, int rows, byte[] stored) {
    this.type = type;
    this.rows = rows;
    in = ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN);
    header = Header.read(in);
    bodyStart = Header.BYTES + (header.nulls() > 0 ? Bits.words(rows) * Long.BYTES : 0);
    in.position(bodyStart);
    Encoding encoding = header.encoding();
    numbers =
        encoding == Encoding.NUMBERS || encoding == Encoding.DICTIONARY
            ? new Packed(in, rows)
            : null;
    entries =
        encoding == Encoding.PLAIN || encoding == Encoding.DICTIONARY ? new Entries(in) : null;
  }

  int nulls() {
    return header.nulls();
  }

  Bounds bounds() {
    return header.bounds();
  }

  /** It is good until another slice is read. */
  Vector slice(int from, int count) {
    return new Slice(from, count);
  }

  /** The Catalyst value of a row that is not null. It leaves a dictionary's other entries alone. */
  Object value(int row) {
    Selection first = Selection.range(0, 1);
    Vector one =
        header.encoding() == Encoding.DICTIONARY
            ? typed(entries().gather((int) numbers().get(row), first, null))
            : pick(row, first, null);
    return requireNonNull(CatalystValues.get(one, 0, type));
  }

  private Vector run(int from, int count, long @Nullable [] valid) {
    return switch (header.encoding()) {
      case BITS -> pick(from, Selection.range(0, count), valid);
      case NUMBERS -> {
        runValues = runValues.length < count ? new long[count] : runValues;
        numbers().read(from, count, runValues);
        yield new FlatVector(type.valueType(), count, runValues, valid);
      }
      case PLAIN -> typed(entries().read(from, count, valid));
      case DICTIONARY -> {
        runIds = runIds.length < count ? new int[count] : runIds;
        numbers().read(from, count, runIds);
        yield new DictionaryVector(dictionary(), count, runIds, valid);
      }
    };
  }

  private Vector pick(int from, Selection selection, long @Nullable [] valid) {
    int count = selection.count();
    int[] picked = selection.rows();
    return switch (header.encoding()) {
      case BITS -> {
        long[] bits = booleans();
        long[] values = new long[count];
        for (int i = 0; i < count; i++) {
          values[i] = Bits.get(bits, from + picked[i]) ? 1 : 0;
        }
        yield new FlatVector(ValueType.BOOLEAN, count, values, valid);
      }
      case NUMBERS ->
          new FlatVector(type.valueType(), count, numbers().gather(from, selection), valid);
      case PLAIN -> typed(entries().gather(from, selection, valid));
      case DICTIONARY -> {
        Packed stored = numbers();
        int[] ids = new int[count];
        for (int i = 0; i < count; i++) {
          ids[i] = (int) stored.get(from + picked[i]);
        }
        yield new DictionaryVector(dictionary(), count, ids, valid);
      }
    };
  }

  private Vector typed(BytesVector bytes) {
    return type.valueType() == ValueType.INT128 ? DecimalBytes.toInt128(bytes) : bytes;
  }

  /** One object for all slices, since what is computed for an entry is kept by that identity. */
  private Vector dictionary() {
    if (dictionary == null) {
      dictionary = typed(entries().read(0, entries().count(), null));
    }
    return dictionary;
  }

  private long @Nullable [] validRows() {
    if (validity == null && header.nulls() > 0) {
      validity = bitmap(Header.BYTES);
    }
    return validity;
  }

  private long[] booleans() {
    if (booleans == null) {
      booleans = bitmap(bodyStart);
    }
    return booleans;
  }

  private long[] bitmap(int position) {
    long[] words = new long[Bits.words(rows)];
    in.position(position).asLongBuffer().get(words);
    return words;
  }

  private Packed numbers() {
    return requireNonNull(numbers);
  }

  private Entries entries() {
    return requireNonNull(entries);
  }

  private final class Slice extends LazyVector {
    private final int from;

    Slice(int from, int count) {
      super(type.valueType(), count);
      this.from = from;
    }

    @Override
    public long @Nullable [] validity() {
      if (isLoaded()) {
        return load().validity();
      }
      if (header.nulls() == 0) {
        return null;
      }
      long[] valid = new long[Bits.words(size())];
      Bits.copy(validRows(), from, size(), valid);
      return Bits.allSet(valid, size()) ? null : valid;
    }

    @Override
    protected Vector decode() {
      return run(from, size(), validity());
    }

    /** One value costs about four times as much to unpack alone as in a run. */
    @Override
    public Vector gather(Selection selection) {
      return isLoaded() || selection.count() > size() / 4
          ? load().gather(selection)
          : pick(from, selection, selection.gatherBits(validity()));
    }

    @Override
    public boolean read(int first, int count, Column into) {
      int start = from + first;
      if (into.lane() == type().lane()) {
        if (entries != null) {
          return load().read(first, count, into);
        }
        switch (into.lane()) {
          case BOOL -> Bits.copy(booleans(), start, count, into.bits());
          case INT -> numbers().read(start, count, into.ints());
          case LONG -> numbers().read(start, count, into.longs());
          case DOUBLE -> {
            if (type() == ValueType.FLOAT) {
              numbers().readFloats(start, count, into.doubles());
            } else {
              numbers().readDoubles(start, count, into.doubles());
            }
          }
        }
      }
      Bits.copy(validRows(), start, count, into.valid());
      return true;
    }
  }
}
