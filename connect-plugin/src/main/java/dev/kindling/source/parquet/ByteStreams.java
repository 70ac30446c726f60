package dev.kindling.source.parquet;

/** Decodes {@code BYTE_STREAM_SPLIT}: the first byte of every value, then the second, and so on. */
final class ByteStreams {
  private ByteStreams() {}

  /** The page's values in the plain encoding. */
  static Bytes interleave(Bytes page, int width) {
    int size = page.remaining();
    Declined.unless(size % width == 0);
    int count = size / width;
    byte[] streams = page.data();
    byte[] plain = new byte[size + Bytes.SLACK];
    int stream = 0;
    for (; stream + Integer.BYTES <= width; stream += Integer.BYTES) {
      int from = page.position() + stream * count;
      for (int i = 0; i < count; i++) {
        int four =
            (streams[from + i] & 0xFF)
                | (streams[from + count + i] & 0xFF) << 8
                | (streams[from + 2 * count + i] & 0xFF) << 16
                | streams[from + 3 * count + i] << 24;
        Bytes.setInt(plain, i * width + stream, four);
      }
    }
    for (; stream < width; stream++) {
      int from = page.position() + stream * count;
      for (int i = 0; i < count; i++) {
        plain[i * width + stream] = streams[from + i];
      }
    }
    return Bytes.of(plain, size);
  }
}
