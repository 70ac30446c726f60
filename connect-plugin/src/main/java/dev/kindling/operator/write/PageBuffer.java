package dev.kindling.operator.write;

import java.util.Arrays;
import org.apache.parquet.bytes.BytesInput;

/** Bytes that are appended to, in an array that grows and is used again. */
final class PageBuffer {
  private byte[] data = {};
  private int size;

  /** Appends bytes that the caller then writes, to {@link #data} from the returned index. */
  int appendRoom(long bytes) {
    int start = size;
    size = Math.toIntExact(start + bytes);
    if (size > data.length) {
      data = Arrays.copyOf(data, Math.max(size, data.length + (data.length >> 1)));
    }
    return start;
  }

  void append(int oneByte) {
    int at = appendRoom(1);
    data[at] = (byte) oneByte;
  }

  byte[] data() {
    return data;
  }

  int size() {
    return size;
  }

  /** It is good until the next change. */
  BytesInput bytes() {
    return BytesInput.from(data, 0, size);
  }

  void clear() {
    size = 0;
  }
}
