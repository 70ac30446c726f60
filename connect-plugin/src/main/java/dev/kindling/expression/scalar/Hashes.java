package dev.kindling.expression.scalar;

import dev.kindling.expression.translate.Lanes;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.spark.Scala;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32;
import org.apache.spark.sql.catalyst.expressions.Crc32;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Md5;
import org.apache.spark.sql.catalyst.expressions.Murmur3Hash;
import org.apache.spark.sql.catalyst.expressions.Sha1;
import org.apache.spark.sql.catalyst.expressions.Sha2;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.catalyst.expressions.XxHash64;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.hash.Murmur3_x86_32;
import org.jspecify.annotations.Nullable;

/** Hash functions and digests. */
@SuppressWarnings("BadInstanceof") // A pattern names a result that is not null.
final class Hashes {
  private static final byte[] HEX = "0123456789abcdef".getBytes(StandardCharsets.US_ASCII);

  private Hashes() {}

  static @Nullable FastPath of(Expression expression) {
    return switch (expression) {
      case Md5 e -> digest(e.child(), "MD5");
      case Sha1 e -> digest(e.child(), "SHA-1");
      case Sha2 e
          when Constants.integer(e.right()) instanceof Integer bits
              && Set.of(0, 224, 256, 384, 512).contains(bits) ->
          digest(e.left(), "SHA-" + (bits == 0 ? 256 : bits));
      case Crc32 e -> {
        CRC32 checksum = new CRC32();
        yield FastPath.ofBytes(
            e.child(),
            10,
            (data, from, to, out) -> {
              checksum.reset();
              checksum.update(data, from, to - from);
              return Results.number(out, checksum.getValue());
            });
      }
      case Murmur3Hash e -> chain(e, e.seed(), true);
      case XxHash64 e -> chain(e, e.seed(), false);
      default -> null;
    };
  }

  private static @Nullable FastPath digest(Expression argument, String algorithm) {
    MessageDigest digest;
    try {
      digest = MessageDigest.getInstance(algorithm);
    } catch (NoSuchAlgorithmException _) {
      return null;
    }
    return FastPath.ofBytes(
        argument,
        100,
        (data, from, to, out) -> {
          digest.update(data, from, to - from);
          byte[] hash = digest.digest();
          int at = out.appendRoom(2 * hash.length);
          byte[] into = out.data();
          for (byte each : hash) {
            into[at++] = HEX[each >> 4 & 0xF];
            into[at++] = HEX[each & 0xF];
          }
          return true;
        });
  }

  /** Each argument's hash seeds the next, and a null changes nothing. */
  private static @Nullable FastPath chain(Expression call, long seed, boolean murmur) {
    if (!call.children().forall(each -> hashesItsBits(each.dataType()))) {
      return null;
    }
    return new FastPath(
        List.copyOf(Scala.list(call.children())),
        0,
        arguments -> {
          long[] hashes = new long[arguments.size()];
          Arrays.fill(hashes, seed);
          for (int i = 0; i < arguments.width(); i++) {
            Vector column = arguments.column(i);
            if (column.type() == ValueType.BYTES) {
              hashBytes(column.bytes(), hashes, murmur);
            } else {
              hashNumbers(column.flat(), hashes, murmur);
            }
          }
          return (row, out) -> Results.number(out, hashes[row]);
        });
  }

  private static boolean hashesItsBits(DataType type) {
    return Lanes.alwaysFits(type) || Lanes.isText(type) || type instanceof BinaryType;
  }

  private static void hashBytes(BytesVector values, long[] hashes, boolean murmur) {
    for (int row = 0; row < hashes.length; row++) {
      if (!values.isNull(row)) {
        long address = (long) Platform.BYTE_ARRAY_OFFSET + values.starts()[row];
        int length = values.lengths()[row];
        hashes[row] =
            murmur
                ? Murmur3_x86_32.hashUnsafeBytes(values.data(), address, length, (int) hashes[row])
                : XXH64.hashUnsafeBytes(values.data(), address, length, hashes[row]);
      }
    }
  }

  private static void hashNumbers(FlatVector column, long[] hashes, boolean murmur) {
    ValueType type = column.type();
    boolean isLong = type.width() == Long.BYTES;
    for (int row = 0; row < hashes.length; row++) {
      if (column.isNull(row)) {
        continue;
      }
      // Adding 0.0 turns -0.0 into 0.0, and the conversion to bits gives all NaNs the same ones.
      long value = column.values()[row];
      if (type == ValueType.FLOAT) {
        value = Float.floatToIntBits(Float.intBitsToFloat((int) value) + 0.0f);
      } else if (type == ValueType.DOUBLE) {
        value = Double.doubleToLongBits(Double.longBitsToDouble(value) + 0.0);
      }
      long seed = hashes[row];
      if (murmur) {
        hashes[row] =
            isLong
                ? Murmur3_x86_32.hashLong(value, (int) seed)
                : Murmur3_x86_32.hashInt((int) value, (int) seed);
      } else {
        hashes[row] = isLong ? XXH64.hashLong(value, seed) : XXH64.hashInt((int) value, seed);
      }
    }
  }
}
