package dev.kindling.expression.scalar;

import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.VectorBuilder;
import dev.kindling.spark.Scala;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Concat;
import org.apache.spark.sql.catalyst.expressions.ConcatWs;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/** {@code concat} and {@code concat_ws} of strings, whatever their collation. */
final class Concatenation {
  private Concatenation() {}

  static @Nullable FastPath of(Expression expression) {
    if (!(expression instanceof Concat || expression instanceof ConcatWs)
        || expression.children().isEmpty()
        || !expression.children().forall(each -> each.dataType() instanceof StringType)) {
      return null;
    }
    boolean separated = expression instanceof ConcatWs;
    return new FastPath(
        List.copyOf(Scala.list(expression.children())),
        15,
        arguments -> {
          BytesVector[] parts = new BytesVector[arguments.width()];
          Arrays.setAll(parts, i -> arguments.column(i).bytes());
          return separated
              ? (row, out) -> join(parts, row, out)
              : (row, out) -> concat(parts, row, out);
        });
  }

  private static boolean concat(BytesVector[] parts, int row, VectorBuilder out) {
    int length = 0;
    for (BytesVector part : parts) {
      if (part.isNull(row)) {
        return Results.none(out);
      }
      length = Math.addExact(length, part.lengths()[row]);
    }
    int at = out.appendRoom(length);
    for (BytesVector part : parts) {
      at = copy(part, row, out, at);
    }
    return true;
  }

  /** The first part is the separator. Any other that is null is left out. */
  private static boolean join(BytesVector[] parts, int row, VectorBuilder out) {
    BytesVector separator = parts[0];
    if (separator.isNull(row)) {
      return Results.none(out);
    }
    int gap = separator.lengths()[row];
    long length = -gap;
    for (int i = 1; i < parts.length; i++) {
      length += parts[i].isNull(row) ? 0 : (long) gap + parts[i].lengths()[row];
    }
    int at = out.appendRoom(Math.toIntExact(Math.max(length, 0)));
    boolean first = true;
    for (int i = 1; i < parts.length; i++) {
      if (!parts[i].isNull(row)) {
        at = copy(parts[i], row, out, first ? at : copy(separator, row, out, at));
        first = false;
      }
    }
    return true;
  }

  private static int copy(BytesVector part, int row, VectorBuilder out, int at) {
    int length = part.lengths()[row];
    VectorBuilder.copy(part.data(), part.starts()[row], out.data(), at, length);
    return at + length;
  }
}
