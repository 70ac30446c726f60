package dev.kindling.expression.scalar;

import dev.kindling.expression.translate.Lanes;
import dev.kindling.kernels.vector.VectorBuilder;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InitCap;
import org.apache.spark.sql.catalyst.expressions.Reverse;
import org.apache.spark.sql.catalyst.expressions.StringLPad;
import org.apache.spark.sql.catalyst.expressions.StringRPad;
import org.apache.spark.sql.catalyst.expressions.StringRepeat;
import org.apache.spark.sql.catalyst.expressions.StringTranslate;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Functions that make a string from another, a character at a time. Most take only ASCII. */
@SuppressWarnings("BadInstanceof") // A pattern names a result that is not null.
final class StringEdits {
  /** Spark's routine makes any longer result. */
  private static final int MAX_LENGTH = 1 << 16;

  private StringEdits() {}

  static @Nullable FastPath of(Expression expression) {
    if (!Lanes.isText(expression.dataType()) || !Constants.readsText(expression)) {
      return null;
    }
    return switch (expression) {
      case StringLPad e -> pad(e.str(), e.len(), e.pad(), true);
      case StringRPad e -> pad(e.str(), e.len(), e.pad(), false);
      case InitCap e -> FastPath.ofAscii(e.child(), 100, StringEdits::initCap);
      case Reverse e -> FastPath.ofAscii(e.child(), 40, StringEdits::reverse);
      case StringRepeat e when Constants.integer(e.times()) instanceof Integer times ->
          FastPath.ofBytes(
              e.str(), 10, (data, from, to, out) -> repeat(data, from, to, times, out));
      case StringTranslate e
          when Constants.ascii(e.matchingExpr()) instanceof UTF8String matching
              && Constants.ascii(e.replaceExpr()) instanceof UTF8String replacing ->
          translate(e.srcExpr(), matching.getBytes(), replacing.getBytes());
      default -> null;
    };
  }

  private static @Nullable FastPath pad(
      Expression string, Expression size, Expression padding, boolean left) {
    if (!(Constants.integer(size) instanceof Integer length
        && length >= 0
        && length <= MAX_LENGTH
        && Constants.ascii(padding) instanceof UTF8String unit
        && unit.numBytes() > 0)) {
      return null;
    }
    byte[] filler = unit.repeat(length / unit.numBytes() + 1).getBytes();
    return FastPath.ofAscii(
        string,
        30,
        (data, from, to, out) -> {
          int kept = Math.min(to - from, length);
          int at = out.appendRoom(length);
          System.arraycopy(filler, 0, out.data(), left ? at : at + kept, length - kept);
          System.arraycopy(data, from, out.data(), left ? at + length - kept : at, kept);
          return true;
        });
  }

  /** Only a space starts a word. */
  private static boolean initCap(byte[] data, int from, int to, VectorBuilder out) {
    int at = out.appendRoom(to - from);
    byte[] into = out.data();
    for (int i = from; i < to; i++) {
      boolean starts = i == from || data[i - 1] == ' ';
      into[at++] =
          (byte) (starts ? Character.toUpperCase(data[i]) : Character.toLowerCase(data[i]));
    }
    return true;
  }

  private static boolean reverse(byte[] data, int from, int to, VectorBuilder out) {
    int at = out.appendRoom(to - from);
    byte[] into = out.data();
    for (int i = to - 1; i >= from; i--) {
      into[at++] = data[i];
    }
    return true;
  }

  private static boolean repeat(byte[] data, int from, int to, int times, VectorBuilder out) {
    long length = (long) Math.max(times, 0) * (to - from);
    if (length > MAX_LENGTH) {
      return false;
    }
    int start = out.appendRoom((int) length);
    for (int at = start; at < start + length; at += to - from) {
      VectorBuilder.copy(data, from, out.data(), at, to - from);
    }
    return true;
  }

  /** A character's first mention counts. One with no replacement, or with U+0000, is dropped. */
  private static FastPath translate(Expression string, byte[] matching, byte[] replacing) {
    int[] table = IntStream.range(0, 128).toArray();
    for (int i = matching.length - 1; i >= 0; i--) {
      table[matching[i]] = i < replacing.length && replacing[i] != 0 ? replacing[i] : -1;
    }
    return FastPath.ofAscii(
        string,
        200,
        (data, from, to, out) -> {
          int length = 0;
          for (int i = from; i < to; i++) {
            length += table[data[i]] < 0 ? 0 : 1;
          }
          int at = out.appendRoom(length);
          byte[] into = out.data();
          for (int i = from; i < to; i++) {
            if (table[data[i]] >= 0) {
              into[at++] = (byte) table[data[i]];
            }
          }
          return true;
        });
  }
}
