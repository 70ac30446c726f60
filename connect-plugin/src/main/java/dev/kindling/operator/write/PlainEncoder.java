package dev.kindling.operator.write;

import static java.lang.invoke.MethodHandles.byteArrayViewVarHandle;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.kernels.vector.VectorBuilder;
import java.lang.invoke.VarHandle;

/** Parquet's plain encoding. A boolean takes a byte here, until {@link #packBooleans}. */
final class PlainEncoder {
  private static final VarHandle INTS = byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
  private static final VarHandle LONGS = byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);
  private static final long MICROS_PER_DAY = 86_400_000_000L;

  /** 1970-01-01 is Julian day 2,440,588. */
  private static final long JULIAN_EPOCH_MICROS = 2_440_588 * MICROS_PER_DAY;

  private PlainEncoder() {}

  /** The bytes that a run of values takes; more than that, if some are null. */
  static long size(StoredType type, Vector values, int from, int count) {
    return switch (type.physical()) {
      case BOOLEAN -> count;
      case INT32, FLOAT -> 4L * count;
      case INT64, DOUBLE -> 8L * count;
      case INT96 -> 12L * count;
      case FIXED_LEN_BYTE_ARRAY -> (long) type.parquet().getTypeLength() * count;
      case BINARY -> 4L * count + new Batch(values.size(), values).stringBytes(from, count);
    };
  }

  /** Appends values of which none is null. */
  static void encode(StoredType type, Vector values, PageBuffer out) {
    int count = values.size();
    int at = out.appendRoom(size(type, values, 0, count));
    byte[] into = out.data();
    switch (type.physical()) {
      case BOOLEAN -> booleans(values.flat().values(), count, into, at);
      case INT32, FLOAT -> ints(values.flat().values(), count, into, at);
      case INT64, DOUBLE -> longs(values.flat().values(), count, into, at);
      case INT96 -> timestamps(values.flat().values(), count, into, at);
      case FIXED_LEN_BYTE_ARRAY ->
          decimals(values.flat(), type.parquet().getTypeLength(), into, at);
      case BINARY -> strings(values.bytes(), into, at);
    }
  }

  /** Turns a page's booleans into bits, in place. */
  static void packBooleans(PageBuffer page) {
    byte[] data = page.data();
    int count = page.size();
    for (int first = 0; first < count; first += Byte.SIZE) {
      int bits = 0;
      for (int i = first; i < Math.min(count, first + Byte.SIZE); i++) {
        bits |= data[i] << (i - first);
      }
      data[first / Byte.SIZE] = (byte) bits;
    }
    page.clear();
    page.appendRoom(Math.ceilDiv(count, Byte.SIZE));
  }

  private static void booleans(long[] values, int count, byte[] into, int at) {
    for (int i = 0; i < count; i++) {
      into[at + i] = (byte) values[i];
    }
  }

  private static void ints(long[] values, int count, byte[] into, int at) {
    for (int i = 0; i < count; i++) {
      INTS.set(into, at + 4 * i, (int) values[i]);
    }
  }

  private static void longs(long[] values, int count, byte[] into, int at) {
    for (int i = 0; i < count; i++) {
      LONGS.set(into, at + 8 * i, values[i]);
    }
  }

  /** The nanoseconds of the day, then the Julian day. Both round towards zero, as Spark's do. */
  private static void timestamps(long[] micros, int count, byte[] into, int at) {
    for (int i = 0; i < count; i++) {
      long julian = micros[i] + JULIAN_EPOCH_MICROS;
      LONGS.set(into, at + 12 * i, julian % MICROS_PER_DAY * 1000);
      INTS.set(into, at + 12 * i + 8, (int) (julian / MICROS_PER_DAY));
    }
  }

  /** Big-endian, in two's complement. */
  private static void decimals(FlatVector unscaled, int width, byte[] into, int at) {
    long[] low = unscaled.values();
    for (int i = 0; i < unscaled.size(); i++) {
      long high = unscaled.high(i);
      int last = at + (i + 1) * width - 1;
      for (int place = 0; place < width; place++) {
        // A long's shift count is taken modulo 64.
        into[last - place] = (byte) ((place < Long.BYTES ? low[i] : high) >> (Byte.SIZE * place));
      }
    }
  }

  private static void strings(BytesVector strings, byte[] into, int start) {
    byte[] data = strings.data();
    int[] starts = strings.starts();
    int[] lengths = strings.lengths();
    int at = start;
    for (int i = 0; i < strings.size(); i++) {
      INTS.set(into, at, lengths[i]);
      VectorBuilder.copy(data, starts[i], into, at + 4, lengths[i]);
      at += 4 + lengths[i];
    }
  }
}
