package dev.kindling.expression.scalar;

import dev.kindling.bridge.ColumnType;
import dev.kindling.bridge.RowWriter;
import dev.kindling.bridge.ValueAppender;
import dev.kindling.bridge.ValueTypes;
import dev.kindling.expression.translate.Lanes;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.spark.Scala;
import java.util.List;
import java.util.function.IntPredicate;
import org.apache.spark.sql.catalyst.expressions.ArrayContains;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.ElementAt;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetArrayItem;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Size;
import org.apache.spark.sql.catalyst.expressions.StringSplitSQL;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Functions of structs and arrays, on the bytes that these have in Spark's rows. */
final class NestedValues {
  private NestedValues() {}

  static @Nullable FastPath of(Expression expression) {
    return switch (expression) {
      case GetStructField e when e.child().dataType() instanceof StructType type -> {
        UnsafeRow struct = new UnsafeRow(type.size());
        ValueAppender field = new ValueAppender(ColumnType.of(e.dataType()));
        int ordinal = e.ordinal();
        yield FastPath.ofBytes(
            e.child(),
            0,
            (data, from, to, out) -> {
              struct.pointTo(data, (long) Platform.BYTE_ARRAY_OFFSET + from, to - from);
              field.append(out, struct, ordinal);
              return true;
            });
      }
      case CreateNamedStruct e when e.valExprs().nonEmpty() -> struct(Scala.list(e.valExprs()));
      case Size e -> size(e.child(), e.legacySizeOfNull());
      case GetArrayItem e -> element(e.child(), e.ordinal(), false);
      case ElementAt e when !(e.left() instanceof StringSplitSQL) ->
          element(e.left(), e.right(), true);
      case ArrayContains e when e.right() instanceof Literal wanted && wanted.value() != null ->
          contains(e.left(), wanted);
      default -> null;
    };
  }

  private static FastPath struct(List<Expression> fields) {
    RowWriter writer = new RowWriter(ValueTypes.dataTypes(fields));
    return new FastPath(
        List.copyOf(fields),
        10,
        arguments -> {
          writer.start(arguments);
          return (row, out) -> {
            UnsafeRow struct = writer.row(row);
            int at = out.appendRoom(struct.getSizeInBytes());
            struct.writeToMemory(out.data(), (long) Platform.BYTE_ARRAY_OFFSET + at);
            return true;
          };
        });
  }

  /** An array starts with its count. A map starts with one word, and then the array of its keys. */
  private static FastPath size(Expression collection, boolean nullIsMinusOne) {
    long count =
        Platform.BYTE_ARRAY_OFFSET + (collection.dataType() instanceof MapType ? Long.BYTES : 0L);
    return new FastPath(
        List.of(collection),
        0,
        arguments -> {
          BytesVector values = arguments.column(0).bytes();
          return (row, out) -> {
            if (values.isNull(row)) {
              return nullIsMinusOne ? Results.number(out, -1) : Results.none(out);
            }
            return Results.number(
                out, Platform.getLong(values.data(), count + values.starts()[row]));
          };
        });
  }

  /**
   * An index outside the array goes to Spark's routine, which raises or gives a null.
   *
   * @param fromOne whether 1 is the first element and -1 the last; otherwise 0 is the first
   */
  private static @Nullable FastPath element(Expression array, Expression index, boolean fromOne) {
    if (!(array.dataType() instanceof ArrayType type && index.dataType() instanceof IntegerType)) {
      return null;
    }
    UnsafeArrayData elements = new UnsafeArrayData();
    ValueAppender appender = new ValueAppender(ColumnType.of(type.elementType()));
    return new FastPath(
        List.of(array, index),
        0,
        arguments -> {
          BytesVector arrays = arguments.column(0).bytes();
          FlatVector indexes = arguments.column(1).flat();
          return (row, out) -> {
            if (arrays.isNull(row) || indexes.isNull(row)) {
              return Results.none(out);
            }
            point(elements, arrays.data(), arrays.starts()[row], arrays.lengths()[row]);
            long given = indexes.values()[row];
            long at = !fromOne ? given : given < 0 ? elements.numElements() + given : given - 1;
            if (at < 0 || at >= elements.numElements()) {
              return false;
            }
            appender.append(out, elements, (int) at);
            return true;
          };
        });
  }

  private static @Nullable FastPath contains(Expression array, Literal wanted) {
    UnsafeArrayData elements = new UnsafeArrayData();
    IntPredicate isWanted =
        switch (wanted.value()) {
          case Integer value -> i -> elements.getInt(i) == value;
          case Long value -> i -> elements.getLong(i) == value;
          case UTF8String value when Lanes.isText(wanted.dataType()) ->
              i -> value.binaryEquals(elements.getUTF8String(i));
          default -> null;
        };
    if (isWanted == null
        || !(array.dataType() instanceof ArrayType type
            && type.elementType().equals(wanted.dataType()))) {
      return null;
    }
    return FastPath.ofBytes(
        array,
        0,
        (data, from, to, out) -> {
          point(elements, data, from, to - from);
          boolean hasNull = false;
          for (int i = 0; i < elements.numElements(); i++) {
            if (elements.isNullAt(i)) {
              hasNull = true;
            } else if (isWanted.test(i)) {
              return Results.truth(out, true);
            }
          }
          return hasNull ? Results.none(out) : Results.truth(out, false);
        });
  }

  private static void point(UnsafeArrayData array, byte[] data, int start, int length) {
    array.pointTo(data, (long) Platform.BYTE_ARRAY_OFFSET + start, length);
  }
}
