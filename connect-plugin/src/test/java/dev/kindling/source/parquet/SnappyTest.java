package dev.kindling.source.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;
import org.apache.parquet.bytes.BytesInput;
import org.junit.jupiter.api.Test;

/** The oracle is the library that parquet-java calls. */
class SnappyTest {
  private static final int PAGES = 2000 * Integer.getInteger("kindling.files", 1);

  private final Random random = new Random(7);

  @Test
  void whatTheLibraryCompressesComesBack() throws IOException {
    for (int i = 0; i < PAGES; i++) {
      byte[] page = randomPage(i % 100 == 0 ? 200_000 : 600);
      assertThat(decompress(org.xerial.snappy.Snappy.compress(page), page.length)).isEqualTo(page);
    }
  }

  @Test
  void elementsThatOtherWritersMayUseAreRead() throws IOException {
    for (int i = 0; i < PAGES; i++) {
      byte[] compressed = randomElements();
      byte[] page = org.xerial.snappy.Snappy.uncompress(compressed);
      assertThat(decompress(compressed, page.length)).isEqualTo(page);
    }
  }

  @Test
  void aDamagedPageIsDeclinedOrReadAsTheLibraryReadsIt() throws IOException {
    int declined = 0;
    for (int i = 0; i < 10 * PAGES; i++) {
      byte[] compressed =
          i % 2 == 0 ? randomElements() : org.xerial.snappy.Snappy.compress(randomPage(200));
      int size = org.xerial.snappy.Snappy.uncompressedLength(compressed);
      if (random.nextInt(4) == 0) {
        compressed =
            Arrays.copyOf(compressed, Math.max(1, compressed.length + random.nextInt(-6, 6)));
      } else {
        compressed[random.nextInt(compressed.length)] = (byte) random.nextInt();
      }
      byte[] page;
      try {
        page = decompress(compressed, size);
      } catch (Declined | IndexOutOfBoundsException e) {
        declined++;
        continue;
      }
      assertThat(page).isEqualTo(org.xerial.snappy.Snappy.uncompress(compressed));
    }
    assertThat(declined).isBetween(PAGES, 9 * PAGES);
  }

  /** Both arrays have junk wherever the page is not. */
  private byte[] decompress(byte[] compressed, int size) throws IOException {
    byte[] in = junk(3 + compressed.length + Bytes.SLACK);
    System.arraycopy(compressed, 0, in, 3, compressed.length);
    byte[] out = junk(size + Snappy.SLACK);
    Bytes page = Bytes.of(BytesInput.from(in, 3, compressed.length));
    return Arrays.copyOf(out, Snappy.decompress(page, out));
  }

  /** Stretches of numbers, of repeated patterns, and of noise. */
  private byte[] randomPage(int most) {
    ByteBuffer page = ByteBuffer.wrap(junk(random.nextInt(most))).order(ByteOrder.LITTLE_ENDIAN);
    while (page.remaining() >= Long.BYTES) {
      int kind = random.nextInt(3);
      int shift = random.nextInt(Long.SIZE);
      byte[] pattern = junk(1 + random.nextInt(20));
      for (int i = random.nextInt(most / 8); i > 0 && page.remaining() >= Long.BYTES; i--) {
        switch (kind) {
          case 0 -> page.putLong(random.nextLong() >> shift);
          case 1 -> page.put(pattern[i % pattern.length]);
          default -> page.get();
        }
      }
    }
    return page.array();
  }

  /** Every form of literal and copy, whether or not it is the shortest. */
  private byte[] randomElements() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    int size = 0;
    for (int left = 1 + random.nextInt(30); left > 0; left--) {
      int kind = size == 0 ? 0 : random.nextInt(4);
      int length = kind == 1 ? random.nextInt(4, 12) : 1 + random.nextInt(1 << random.nextInt(7));
      int offset = 1 + random.nextInt(Math.clamp(size, 1, 1 << random.nextInt(11)));
      switch (kind) {
        case 0 -> {
          int bytes = length > 60 || random.nextInt(4) == 0 ? random.nextInt(1, 5) : 0;
          write(out, (bytes == 0 ? length - 1 : 59 + bytes) << 2, length - 1, bytes);
          out.writeBytes(junk(length));
        }
        case 1 -> write(out, offset >> 8 << 5 | (length - 4) << 2 | kind, offset, 1);
        default -> write(out, (length - 1) << 2 | kind, offset, kind == 2 ? 2 : 4);
      }
      size += length;
    }
    return ByteBuffer.allocate(2 + out.size())
        .put((byte) (size | 0x80))
        .put((byte) (size >> 7))
        .put(out.toByteArray())
        .array();
  }

  private static void write(ByteArrayOutputStream out, int tag, int number, int bytes) {
    out.write(tag);
    for (int i = 0; i < bytes; i++) {
      out.write(number >> (i * Byte.SIZE));
    }
  }

  private byte[] junk(int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }
}
