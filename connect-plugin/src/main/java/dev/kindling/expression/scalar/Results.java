package dev.kindling.expression.scalar;

import dev.kindling.kernels.text.Parse;
import dev.kindling.kernels.vector.VectorBuilder;
import java.nio.charset.StandardCharsets;

/** Ways for a fast path to end a row. Each says whether it has appended the result. */
final class Results {
  private Results() {}

  static boolean none(VectorBuilder out) {
    out.appendNull();
    return true;
  }

  static boolean number(VectorBuilder out, long value) {
    out.appendLong(value);
    return true;
  }

  static boolean real(VectorBuilder out, double value) {
    return number(out, Double.doubleToRawLongBits(value));
  }

  static boolean truth(VectorBuilder out, boolean value) {
    return number(out, value ? 1 : 0);
  }

  /** What one of {@link Parse}'s methods gave. */
  static boolean parsed(VectorBuilder out, long value) {
    return value != Parse.UNUSUAL && number(out, value);
  }

  static boolean range(VectorBuilder out, byte[] data, int from, int to) {
    out.appendBytes(data, from, to - from);
    return true;
  }

  static boolean text(VectorBuilder out, String value) {
    byte[] bytes = value.getBytes(StandardCharsets.UTF_8);
    return range(out, bytes, 0, bytes.length);
  }
}
