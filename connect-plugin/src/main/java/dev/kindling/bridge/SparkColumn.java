package dev.kindling.bridge;

import dev.kindling.bridge.ColumnType.Kind;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.LazyVector;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.kernels.vector.VectorBuilder;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.execution.columnar.ARRAY;
import org.apache.spark.sql.execution.columnar.BINARY;
import org.apache.spark.sql.execution.columnar.MAP;
import org.apache.spark.sql.execution.columnar.STRING;
import org.apache.spark.sql.execution.columnar.STRUCT;
import org.apache.spark.sql.execution.columnar.VARIANT;
import org.apache.spark.sql.execution.vectorized.ConstantColumnVector;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.types.VariantVal;
import org.jspecify.annotations.Nullable;

/** Reads one column of a task's {@link ColumnarBatch}es, whatever the class of their vectors. */
final class SparkColumn {
  private final ColumnType type;
  private final ValueAppender appender;
  private final ParquetEntries dictionaries = new ParquetEntries();

  SparkColumn(ColumnType type) {
    this.type = type;
    appender = new ValueAppender(type);
  }

  Vector slice(ColumnVector source, int from, int rows) {
    if (source instanceof VectorAdapter adapter) {
      return adapter.vector().slice(from, rows);
    }
    return new LazyVector(type.valueType(), rows) {
      @Override
      protected Vector decode() {
        return copy(source, Selection.range(from, rows));
      }

      @Override
      public Vector gather(Selection selection) {
        // A repeated row must not be copied again: the batch is bounded for one copy of each.
        return isLoaded() || !selection.ascends()
            ? load().gather(selection)
            : copy(source, selection.shifted(from));
      }
    };
  }

  /**
   * How many of the rows may be copied: up to the one that takes the column past a batch's bytes.
   */
  int rowsThatFit(ColumnVector source, int from, int rows) {
    if (source instanceof VectorAdapter
        || source instanceof ConstantColumnVector
        || !varies(type)
        || sharedBytes(source) != null
        || dictionary(source) != null) {
      return rows;
    }
    ColumnarArray values = new ColumnarArray(source, from, rows);
    long bytes = 0;
    int row = 0;
    while (row < rows && bytes <= Batch.MAX_BYTES) {
      bytes += estimate(values, row++, type);
    }
    return row;
  }

  private Vector copy(ColumnVector source, Selection selection) {
    int count = selection.count();
    if (source instanceof ConstantColumnVector && count <= Batch.MAX_ROWS) {
      return DictionaryVector.constant(copyValues(source, Selection.range(0, 1)), count);
    }
    BytesVector entries = dictionary(source);
    if (entries != null) {
      return ids((WritableColumnVector) source, selection, entries);
    }
    byte[] shared = sharedBytes(source);
    if (shared != null) {
      return ranges((WritableColumnVector) source, selection, shared);
    }
    Kind kind = type.kind();
    if (kind == Kind.DECIMAL && source instanceof WritableColumnVector) {
      // Spark's own vectors keep the unscaled value.
      kind =
          ((DecimalType) type.sql()).precision() <= Decimal.MAX_INT_DIGITS() ? Kind.INT : Kind.LONG;
    }
    return kind == Kind.INT || kind == Kind.LONG || kind == Kind.DOUBLE
        ? numbers(source, selection, kind)
        : copyValues(source, selection);
  }

  private Vector copyValues(ColumnVector source, Selection selection) {
    VectorBuilder builder = new VectorBuilder(type.valueType());
    builder.reserve(selection.count());
    // A view that gives a vector the getters of a row; it checks no bounds.
    ColumnarArray values = new ColumnarArray(source, 0, Integer.MAX_VALUE);
    for (int i = 0; i < selection.count(); i++) {
      appender.append(builder, values, selection.rows()[i]);
    }
    return builder.build();
  }

  /** A null row is left alone: in a dictionary page its id is stale, and may be out of range. */
  private FlatVector numbers(ColumnVector source, Selection selection, Kind kind) {
    int[] rows = selection.rows();
    long[] valid = validity(source, selection);
    long[] values = new long[selection.count()];
    if (kind == Kind.INT) {
      for (int i = 0; i < values.length; i++) {
        values[i] = valid == null || Bits.get(valid, i) ? source.getInt(rows[i]) : 0;
      }
    } else if (kind == Kind.LONG) {
      for (int i = 0; i < values.length; i++) {
        values[i] = valid == null || Bits.get(valid, i) ? source.getLong(rows[i]) : 0;
      }
    } else {
      for (int i = 0; i < values.length; i++) {
        values[i] =
            valid == null || Bits.get(valid, i)
                ? Double.doubleToRawLongBits(source.getDouble(rows[i]))
                : 0;
      }
    }
    return new FlatVector(type.valueType(), values.length, values, valid);
  }

  private static DictionaryVector ids(
      WritableColumnVector source, Selection selection, BytesVector entries) {
    WritableColumnVector sourceIds = source.getDictionaryIds();
    long[] valid = validity(source, selection);
    int[] ids = new int[selection.count()];
    for (int i = 0; i < ids.length; i++) {
      if (valid == null || Bits.get(valid, i)) {
        ids[i] = Objects.checkIndex(sourceIds.getDictId(selection.rows()[i]), entries.size());
      }
    }
    return new DictionaryVector(entries, ids.length, ids, valid);
  }

  private static BytesVector ranges(WritableColumnVector source, Selection selection, byte[] data) {
    long[] valid = validity(source, selection);
    int[] starts = new int[selection.count()];
    int[] lengths = new int[starts.length];
    for (int i = 0; i < starts.length; i++) {
      if (valid == null || Bits.get(valid, i)) {
        starts[i] = source.getArrayOffset(selection.rows()[i]);
        lengths[i] = source.getArrayLength(selection.rows()[i]);
      }
    }
    return new BytesVector(starts.length, data, starts, lengths, valid);
  }

  private static long @Nullable [] validity(ColumnVector source, Selection selection) {
    if (!source.hasNull()) {
      return null;
    }
    int[] rows = selection.rows();
    long[] valid = new long[Bits.words(selection.count())];
    for (int i = 0; i < selection.count(); i++) {
      valid[i >>> 6] |= (source.isNullAt(rows[i]) ? 0L : 1L) << i;
    }
    return valid;
  }

  private @Nullable BytesVector dictionary(ColumnVector source) {
    return isString() && source instanceof WritableColumnVector writable
        ? dictionaries.of(writable)
        : null;
  }

  /** The one array that holds all of the vector's strings, if there is one. */
  private byte @Nullable [] sharedBytes(ColumnVector source) {
    return isString() && source instanceof OnHeapColumnVector heap && !heap.hasDictionary()
        ? heap.arrayData().getByteBuffer(0, 0).array()
        : null;
  }

  private boolean isString() {
    return type.kind() == Kind.STRING || type.kind() == Kind.BINARY;
  }

  /** Whether values of the type can be of any size. */
  private static boolean varies(ColumnType type) {
    return switch (type.kind()) {
      case STRING, BINARY, SPATIAL, VARIANT, ARRAY, MAP -> true;
      case STRUCT -> type.children().stream().anyMatch(SparkColumn::varies);
      default -> false;
    };
  }

  /** About the bytes of a value's copy. */
  private static long estimate(SpecializedGetters source, int at, ColumnType type) {
    if (type.slotBytes() > 0 || source.isNullAt(at)) {
      return Long.BYTES;
    }
    List<ColumnType> children = type.children();
    return Long.BYTES
        + switch (type.kind()) {
          case STRING -> source.getUTF8String(at).numBytes();
          case BINARY -> source.getBinary(at).length;
          case SPATIAL -> source.getBinaryView(at).numBytes();
          case VARIANT -> {
            VariantVal variant = source.getVariant(at);
            yield (long) variant.getValue().length + variant.getMetadata().length;
          }
          case ARRAY -> estimateElements(source.getArray(at), children.getFirst());
          case MAP -> {
            MapData map = source.getMap(at);
            yield estimateElements(map.keyArray(), children.getFirst())
                + estimateElements(map.valueArray(), children.getLast());
          }
          case STRUCT -> {
            InternalRow struct = source.getStruct(at, children.size());
            long bytes = 0;
            for (int field = 0; field < children.size(); field++) {
              bytes += estimate(struct, field, children.get(field));
            }
            yield bytes;
          }
          default -> 2 * Long.BYTES;
        };
  }

  private static long estimateElements(ArrayData array, ColumnType element) {
    if (element.slotBytes() > 0) {
      return (long) array.numElements() * element.slotBytes();
    }
    long bytes = 0;
    for (int i = 0; i < array.numElements(); i++) {
      bytes += estimate(array, i, element);
    }
    return bytes;
  }
}
