package dev.kindling.source.parquet;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.execution.columnar.BINARY;
import org.apache.spark.sql.execution.columnar.BOOLEAN;
import org.apache.spark.sql.execution.columnar.DOUBLE;
import org.apache.spark.sql.execution.columnar.FLOAT;
import org.jspecify.annotations.Nullable;

/** How the plain encoding lays out numbers of one width. */
sealed interface PlainLayout {
  int bytes();

  /** Reads {@code count} numbers, all of which the caller knows to lie within {@code data}. */
  void read(byte[] data, int position, long[] into, int at, int count);

  /** Reads the numbers with the first {@code count} indexes, to the start of {@code into}. */
  default void gather(byte[] data, int position, int[] indexes, long[] into, int count) {
    for (int i = 0; i < count; i++) {
      read(data, position + indexes[i] * bytes(), into, i, 1);
    }
  }

  static PlainLayout of(PrimitiveType type) {
    return switch (type.getPrimitiveTypeName()) {
      case INT32, FLOAT -> new Four();
      case INT64, DOUBLE -> new Eight();
      case INT96 -> new JulianTimestamp();
      case FIXED_LEN_BYTE_ARRAY -> {
        int bytes = type.getTypeLength();
        if (bytes < 1 || bytes > 2 * Long.BYTES) {
          throw new Declined(bytes < 1 ? Reason.CONVERSION : Reason.WIDE_DECIMAL);
        }
        yield bytes <= Long.BYTES ? new ShortDecimal(bytes) : new WideDecimal(bytes);
      }
      case BOOLEAN, BINARY -> throw new Declined(Reason.CONVERSION);
    };
  }

  record Four() implements PlainLayout {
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

    @Override
    public void gather(byte[] data, int position, int[] indexes, long[] into, int count) {
      for (int i = 0; i < count; i++) {
        into[i] = Bytes.intAt(data, position + indexes[i] * Integer.BYTES);
      }
    }
  }

  record Eight() implements PlainLayout {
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

    @Override
    public void gather(byte[] data, int position, int[] indexes, long[] into, int count) {
      for (int i = 0; i < count; i++) {
        into[i] = Bytes.longAt(data, position + indexes[i] * Long.BYTES);
      }
    }
  }

  /** The nanoseconds of a day, and then the day. */
  record JulianTimestamp() implements PlainLayout {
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
  record ShortDecimal(int bytes) implements PlainLayout {
    @Override
    public void read(byte[] data, int position, long[] into, int at, int count) {
      int surplus = Long.SIZE - bytes * Byte.SIZE;
      for (int i = 0; i < count; i++) {
        into[at + i] = Long.reverseBytes(Bytes.longAt(data, position + i * bytes)) >> surplus;
      }
    }
  }

  /** The same of 9 to 16 bytes. {@link #read} gives the lower 64 bits. */
  record WideDecimal(int bytes) implements PlainLayout {
    @Override
    public void read(byte[] data, int position, long[] into, int at, int count) {
      for (int i = 0; i < count; i++) {
        into[at + i] = low(data, position + i * bytes);
      }
    }

    /** The upper halves, in an array of this length; or null if they only repeat the signs. */
    long @Nullable [] readHigh(byte[] data, int position, int count, int length) {
      long wide = 0;
      for (int i = 0; i < count; i++) {
        wide |= high(data, position + i * bytes) ^ (low(data, position + i * bytes) >> 63);
      }
      if (wide == 0) {
        return null;
      }
      long[] high = new long[length];
      for (int i = 0; i < count; i++) {
        high[i] = high(data, position + i * bytes);
      }
      return high;
    }

    private long low(byte[] data, int start) {
      return Long.reverseBytes(Bytes.longAt(data, start + bytes - Long.BYTES));
    }

    private long high(byte[] data, int start) {
      return Long.reverseBytes(Bytes.longAt(data, start)) >> (2 * Long.SIZE - bytes * Byte.SIZE);
    }
  }
}
