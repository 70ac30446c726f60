package dev.kindling.expression.scalar;

import dev.kindling.kernels.text.ByteScanner;
import dev.kindling.kernels.text.Needle;
import dev.kindling.kernels.vector.VectorBuilder;
import org.apache.spark.sql.catalyst.expressions.ElementAt;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.StringInstr;
import org.apache.spark.sql.catalyst.expressions.StringLocate;
import org.apache.spark.sql.catalyst.expressions.StringReplace;
import org.apache.spark.sql.catalyst.expressions.StringSplitSQL;
import org.apache.spark.sql.catalyst.expressions.SubstringIndex;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** The functions that look for a constant string in another, and cut it there. */
@SuppressWarnings("BadInstanceof") // A pattern names a result that is not null.
final class Splitting {
  private Splitting() {}

  static @Nullable FastPath of(Expression expression) {
    return switch (expression) {
      // This is how Spark plans split_part.
      case ElementAt e
          when e.left() instanceof StringSplitSQL split
              && !e.failOnError()
              && e.defaultValueOutOfBound().exists(Splitting::isEmptyString)
              && Constants.readsText(split)
              && Constants.needle(split.delimiter()) instanceof Needle delimiter
              && Constants.integer(e.right()) instanceof Integer part
              && part != 0
              && part != Integer.MIN_VALUE ->
          FastPath.ofBytes(
              split.str(),
              200,
              (data, from, to, out) -> splitPart(data, from, to, delimiter, part, out));
      case SubstringIndex e
          when Constants.readsText(e)
              && Constants.needle(e.delimExpr()) instanceof Needle delimiter
              && Constants.integer(e.countExpr()) instanceof Integer count
              && count != 0
              && count != Integer.MIN_VALUE ->
          FastPath.ofBytes(
              e.strExpr(),
              60,
              (data, from, to, out) ->
                  count > 0
                      ? Results.range(out, data, from, before(data, from, to, delimiter, count))
                      : Results.range(out, data, after(data, from, to, delimiter, -count), to));
      case StringReplace e
          when Constants.readsText(e)
              && Constants.needle(e.searchExpr()) instanceof Needle search
              && Constants.text(e.replaceExpr()) instanceof UTF8String replacement -> {
        byte[] with = replacement.getBytes();
        yield FastPath.ofBytes(
            e.srcExpr(), 60, (data, from, to, out) -> replace(data, from, to, search, with, out));
      }
      case StringInstr e when Constants.readsText(e) -> position(e.str(), e.substr(), 1);
      case StringLocate e
          when Constants.readsText(e)
              && Constants.integer(e.start()) instanceof Integer start
              && start > 0 ->
          position(e.str(), e.substr(), start);
      default -> null;
    };
  }

  private static boolean isEmptyString(Literal value) {
    return UTF8String.EMPTY_UTF8.equals(value.value());
  }

  private static @Nullable FastPath position(Expression string, Expression part, int start) {
    Needle needle = Constants.needle(part);
    return needle == null
        ? null
        : FastPath.ofAscii(
            string,
            60,
            (data, from, to, out) -> {
              int found = needle.find(data, from + Math.min(start - 1, to - from), to);
              return Results.number(out, found < 0 ? 0 : found - from + 1);
            });
  }

  /** Spark splits the decoded text, which differs only in a part that is not valid UTF-8. */
  private static boolean splitPart(
      byte[] data, int from, int to, Needle delimiter, int part, VectorBuilder out) {
    int skipped = part > 0 ? part - 1 : count(data, from, to, delimiter) + 1 + part;
    int start = from;
    for (int i = 0; i < skipped && start >= 0; i++) {
      int found = delimiter.find(data, start, to);
      start = found < 0 ? -1 : found + delimiter.length();
    }
    if (skipped < 0 || start < 0) {
      return Results.range(out, data, from, from);
    }
    int end = before(data, start, to, delimiter, 1);
    // U+FFFD has three bytes, and as a delimiter also matches whatever is not UTF-8.
    boolean valid =
        delimiter.length() < 3
            ? ByteScanner.isUtf8(data, start, end)
            : ByteScanner.isUtf8(data, from, to);
    return valid && Results.range(out, data, start, end);
  }

  /** The start of the nth occurrence, or the end. Occurrences may overlap. */
  private static int before(byte[] data, int from, int to, Needle delimiter, int nth) {
    int found = from - 1;
    for (int i = 0; i < nth; i++) {
      found = delimiter.find(data, found + 1, to);
      if (found < 0) {
        return to;
      }
    }
    return found;
  }

  /** The end of the nth occurrence from the right, or the start. Occurrences may overlap. */
  private static int after(byte[] data, int from, int to, Needle delimiter, int nth) {
    int end = to + 1;
    for (int i = 0; i < nth; i++) {
      int found = delimiter.findLast(data, from, end - 1);
      if (found < 0) {
        return from;
      }
      end = found + delimiter.length();
    }
    return end;
  }

  /** The occurrences that do not overlap. */
  private static int count(byte[] data, int from, int to, Needle needle) {
    int count = 0;
    for (int at = needle.find(data, from, to); at >= 0; count++) {
      at = needle.find(data, at + needle.length(), to);
    }
    return count;
  }

  private static boolean replace(
      byte[] data, int from, int to, Needle search, byte[] with, VectorBuilder out) {
    int count = count(data, from, to, search);
    int at =
        out.appendRoom(Math.toIntExact((long) count * (with.length - search.length()) + to - from));
    int start = from;
    for (int i = 0; i < count; i++) {
      int found = search.find(data, start, to);
      VectorBuilder.copy(data, start, out.data(), at, found - start);
      System.arraycopy(with, 0, out.data(), at + found - start, with.length);
      at += found - start + with.length;
      start = found + search.length();
    }
    VectorBuilder.copy(data, start, out.data(), at, to - start);
    return true;
  }
}
