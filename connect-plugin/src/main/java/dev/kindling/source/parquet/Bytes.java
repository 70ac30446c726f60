package dev.kindling.source.parquet;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.parquet.bytes.BytesInput;

/** A cursor over part of a page. A whole word can be loaded at any byte of it, even the last. */
final class Bytes {
  /** The bytes that the array has beyond the end. They may hold anything. */
  static final int SLACK = Long.BYTES;

  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final byte[] data;
  private final int end;
  private int position;

  private Bytes(byte[] data, int position, int end) {
    this.data = data;
    this.position = position;
    this.end = end;
  }

  static Bytes of(BytesInput input) throws IOException {
    int size = Math.toIntExact(input.size());
    if (size == 0) {
      return new Bytes(new byte[SLACK], 0, 0);
    }
    ByteBuffer buffer = input.toInputStream().slice(size);
    if (buffer.hasArray()) {
      int start = buffer.arrayOffset() + buffer.position();
      if (buffer.array().length - start - size >= SLACK) {
        return new Bytes(buffer.array(), start, start + size);
      }
    }
    byte[] padded = new byte[size + SLACK];
    buffer.get(padded, 0, size);
    return new Bytes(padded, 0, size);
  }

  /** The start of an array, which has {@link #SLACK} bytes more. */
  static Bytes of(byte[] data, int length) {
    return new Bytes(data, 0, length);
  }

  static int intAt(byte[] data, int position) {
    return (int) INTS.get(data, position);
  }

  static long longAt(byte[] data, int position) {
    return (long) LONGS.get(data, position);
  }

  static void setLong(byte[] data, int position, long value) {
    LONGS.set(data, position, value);
  }

  static void setInt(byte[] data, int position, int value) {
    INTS.set(data, position, value);
  }

  /** At least 57 bits, from this bit of the array on. */
  static long bitsAt(byte[] data, long bit) {
    return longAt(data, (int) (bit >>> 3)) >>> (bit & 7);
  }

  /** Another cursor, at the same place. */
  Bytes copy() {
    return new Bytes(data, position, end);
  }

  /** The rest, in an array of its own. */
  Bytes detached() {
    return new Bytes(Arrays.copyOfRange(data, position, end + SLACK), 0, remaining());
  }

  byte[] data() {
    return data;
  }

  int position() {
    return position;
  }

  int remaining() {
    return end - position;
  }

  /** Moves on by so many bytes, and returns where they start. */
  int take(long count) {
    Declined.unless(count >= 0 && count <= remaining());
    int start = position;
    position += (int) count;
    return start;
  }

  int readByte() {
    return data[take(1)] & 0xFF;
  }

  /** Takes a number of up to five bytes, seven bits in each. */
  long readVarint() {
    long value = 0;
    for (int shift = 0, next = 0x80; next >= 0x80; shift += 7) {
      Declined.unless(shift < Integer.SIZE);
      next = readByte();
      value |= (next & 0x7FL) << shift;
    }
    return value;
  }

  /** Takes a number of up to ten bytes, whose lowest bit is its sign. */
  long readZigZag() {
    long value = 0;
    for (int shift = 0, next = 0x80; next >= 0x80; shift += 7) {
      Declined.unless(shift < Long.SIZE);
      next = readByte();
      value |= (next & 0x7FL) << shift;
    }
    return value >>> 1 ^ -(value & 1);
  }

  /** Takes a length, and then so many bytes. */
  Bytes readSection() {
    int start = take(intAt(data, take(Integer.BYTES)));
    return new Bytes(data, start, position);
  }
}
