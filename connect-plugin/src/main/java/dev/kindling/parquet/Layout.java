package dev.kindling.parquet;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;

/** How the plain encoding lays out numbers of one width. */
sealed interface Layout {
  int bytes();

  /** Reads {@code count} numbers, all of which the caller knows to lie within {@code data}. */
  void read(byte[] data, int position, long[] into, int at, int count);

  static Layout of(PrimitiveType type) {
    return switch (type.getPrimitiveTypeName()) {
      case INT32, FLOAT -> new Four();
      case INT64, DOUBLE -> new Eight();
      case INT96 -> new JulianTimestamp();
      case FIXED_LEN_BYTE_ARRAY -> {
        int bytes = type.getTypeLength();
        if (bytes < 1 || bytes > 2 * Long.BYTES) {
          throw new Declined(Reason.CONVERSION);
        }
        yield bytes <= Long.BYTES ? new ShortDecimal(bytes) : new WideDecimal(bytes);
      }
      case BOOLEAN, BINARY -> throw new Declined(Reason.CONVERSION);
    };
  }

  record Four() implements Layout {
    @Override
    public int bytes() {
      return Integer.BYTES;
    }

    @Override
    public void read(byte[] data, int position, long[] into, int at, int count) {
      for (int i = 0; i < count; i++) {
        into[at + i] = Bytes.intAt(data, position + i * Integer.BYTES);
      }
    }
  }

  record Eight() implements Layout {
    @Override
    public int bytes() {
      return Long.BYTES;
    }

    @Override
    public void read(byte[] data, int position, long[] into, int at, int count) {
      ByteBuffer.wrap(data, position, count * Long.BYTES)
          .order(ByteOrder.LITTLE_ENDIAN)
          .asLongBuffer()
          .get(into, at, count);
    }
  }

  /** The nanoseconds of a day, and then the day. */
  record JulianTimestamp() implements Layout {
    @Override
    public int bytes() {
      return Long.BYTES + Integer.BYTES;
    }

    @Override
    public void read(byte[] data, int position, long[] into, int at, int count) {
      for (int i = 0; i < count; i++) {
        int start = position + i * bytes();
        into[at + i] =
            DateTimeUtils.fromJulianDay(
                Bytes.intAt(data, start + Long.BYTES), Bytes.longAt(data, start));
      }
    }
  }

  /** Big-endian two's complement, of at most 8 bytes. */
  record ShortDecimal(int bytes) implements Layout {
    @Override
    public void read(byte[] data, int position, long[] into, int at, int count) {
      int surplus = Long.SIZE - bytes * Byte.SIZE;
      for (int i = 0; i < count; i++) {
        into[at + i] = Long.reverseBytes(Bytes.longAt(data, position + i * bytes)) >> surplus;
      }
    }
  }

  /** The same of 9 to 16 bytes, of which all but the last 8 must only repeat the sign. */
  record WideDecimal(int bytes) implements Layout {
    @Override
    public void read(byte[] data, int position, long[] into, int at, int count) {
      int surplus = 2 * Long.SIZE - bytes * Byte.SIZE;
      long lost = 0;
      for (int i = 0; i < count; i++) {
        int start = position + i * bytes;
        long high = Long.reverseBytes(Bytes.longAt(data, start)) >> surplus;
        long low = Long.reverseBytes(Bytes.longAt(data, start + bytes - Long.BYTES));
        lost |= high ^ (low >> 63);
        into[at + i] = low;
      }
      if (lost != 0) {
        throw new Declined(Reason.WIDE_DECIMAL);
      }
    }
  }
}
