package dev.kindling.expression.scalar;

import dev.kindling.kernels.text.ByteScanner;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.VectorBuilder;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * A function's own loop body, for one task.
 *
 * @param arguments the parts of the expression that it needs as vectors
 * @param gain what it saves against Spark's generated code, in nanoseconds a row
 */
public record FastPath(List<Expression> arguments, int gain, Binder binder) {
  /** The function on the rows of one batch. */
  public interface RowFunction {
    /** Appends the row's result, or else nothing, and gives false: Spark's routine takes it. */
    boolean append(int row, VectorBuilder out);
  }

  /** Turns to a batch, whose columns are the arguments. */
  public interface Binder {
    RowFunction bind(Batch arguments);
  }

  /** As {@link RowFunction}, of a range of bytes that is not null. */
  interface OfBytes {
    boolean append(byte[] data, int from, int to, VectorBuilder out);
  }

  /** As {@link RowFunction}, of a value of a fixed width that is not null. */
  interface OfLong {
    boolean append(long value, VectorBuilder out);
  }

  private static final List<Function<Expression, @Nullable FastPath>> FAMILIES =
      List.of(
          Concatenation::of,
          Splitting::of,
          StringEdits::of,
          RegularExpressions::of,
          StringCasts::of,
          DateFormats::of,
          Transcendentals::of,
          Hashes::of,
          NestedValues::of,
          JsonPaths::of);

  /** Null if the expression's root has none, or none for these types and constants. */
  public static @Nullable FastPath of(Expression expression) {
    for (var family : FAMILIES) {
      FastPath path = family.apply(expression);
      if (path != null) {
        return path;
      }
    }
    return null;
  }

  /** A function of one string, binary or nested value, which is null for a null. */
  static FastPath ofBytes(Expression argument, int gain, OfBytes function) {
    return new FastPath(
        List.of(argument),
        gain,
        arguments -> {
          BytesVector values = arguments.column(0).bytes();
          byte[] data = values.data();
          int[] starts = values.starts();
          int[] lengths = values.lengths();
          return (row, out) ->
              values.isNull(row)
                  ? Results.none(out)
                  : function.append(data, starts[row], starts[row] + lengths[row], out);
        });
  }

  /** As {@link #ofBytes}, but text that is not ASCII goes to Spark's routine. */
  static FastPath ofAscii(Expression argument, int gain, OfBytes function) {
    return ofBytes(
        argument,
        gain,
        (data, from, to, out) ->
            ByteScanner.asciiEnd(data, from, to) == to && function.append(data, from, to, out));
  }

  /** A function of two values of up to 64 bits, which is null if either is. */
  static FastPath ofPair(Expression left, Expression right, LongBinaryOperator function) {
    return new FastPath(
        List.of(left, right),
        0,
        arguments -> {
          FlatVector x = arguments.column(0).flat();
          FlatVector y = arguments.column(1).flat();
          return (row, out) ->
              (x.isNull(row) || y.isNull(row))
                  ? Results.none(out)
                  : Results.number(out, function.applyAsLong(x.values()[row], y.values()[row]));
        });
  }

  /** A function of one value of up to 64 bits, which is null for a null. */
  static FastPath ofLong(Expression argument, int gain, OfLong function) {
    return new FastPath(
        List.of(argument),
        gain,
        arguments -> {
          FlatVector flat = arguments.column(0).flat();
          long[] values = flat.values();
          return (row, out) ->
              flat.isNull(row)
                  ? Results.none(out)
                  : (flat.high(row) == (values[row] >> 63) && function.append(values[row], out));
        });
  }
}
