package dev.kindling.source.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.kernels.data.Bits;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.junit.jupiter.api.Test;

class RunsTest {
  private final Random random = new Random(7);

  @Test
  void idsOfEveryWidthAreParquetJavas() throws IOException {
    for (int trial = 0; trial < 31 * 20; trial++) {
      int width = trial % 31;
      int limit = random.nextBoolean() ? 1 << width : 1 + random.nextInt(1 << width);
      int count = 1 + random.nextInt(1500);
      byte[] page = encode(width, values(count, limit));
      assertThat(own(page, width, limit, count)).isEqualTo(parquetJavas(page, width, count));
    }
  }

  @Test
  void bitsAreParquetJavas() throws IOException {
    for (int trial = 0; trial < 200; trial++) {
      int count = 1 + random.nextInt(1500);
      byte[] page = encode(1, values(count, 2));
      Runs runs = Runs.ofBits(Bytes.of(BytesInput.from(page)));
      long[] bits = new long[Bits.words(count)];
      for (int at = 0, some; at < count; at += some) {
        some = 1 + random.nextInt(Math.min(200, count - at));
        runs.readBits(bits, at, some);
      }
      int[] expected = parquetJavas(page, 1, count);
      assertThat(IntStream.range(0, count).map(i -> Bits.get(bits, i) ? 1 : 0).toArray())
          .isEqualTo(expected);
      assertThat(Bits.count(bits)).isEqualTo(Arrays.stream(expected).sum());
    }
  }

  @Test
  void oneIdBeyondTheDictionaryIsDeclinedWhereverItIs() throws IOException {
    for (int trial = 0; trial < 30 * 40; trial++) {
      int width = 1 + trial % 30;
      int limit = 1 + random.nextInt((1 << width) - 1);
      int[] ids = values(1 + random.nextInt(100), limit);
      ids[random.nextInt(ids.length)] = random.nextBoolean() ? limit : (1 << width) - 1;
      byte[] page = encode(width, ids);
      assertThatThrownBy(() -> own(page, width, limit, ids.length)).isInstanceOf(Declined.class);
    }
  }

  @Test
  void damagedRunsAreDeclinedOrReadAsParquetJavaReadsThem() throws IOException {
    int declined = 0;
    int trials = 2000;
    for (int trial = 0; trial < trials; trial++) {
      int width = 1 + trial % 20;
      int count = 1 + random.nextInt(300);
      byte[] page = encode(width, values(count, 1 << width));
      page[random.nextInt(page.length)] = (byte) random.nextInt();
      page = Arrays.copyOf(page, page.length - random.nextInt(2));
      try {
        assertThat(own(page, width, 1 << width, count)).isEqualTo(parquetJavas(page, width, count));
      } catch (Declined _) {
        declined++;
      }
    }
    assertThat(declined).isBetween(trials / 10, trials * 9 / 10);
  }

  /** Stretches of noise, between stretches of one value. */
  private int[] values(int count, int limit) {
    int[] values = new int[count];
    boolean repeats = false;
    for (int i = 0; i < count; i++) {
      repeats ^= random.nextInt(40) == 0;
      values[i] = repeats && i > 0 ? values[i - 1] : random.nextInt(limit);
    }
    return values;
  }

  private int[] own(byte[] page, int width, int limit, int count) throws IOException {
    Runs runs = new Runs(Bytes.of(BytesInput.from(page)), width, limit);
    int[] values = new int[count];
    for (int at = 0, some; at < count; at += some) {
      some = 1 + random.nextInt(count - at);
      runs.readInts(values, at, some);
    }
    return values;
  }

  private static int[] parquetJavas(byte[] page, int width, int count) throws IOException {
    var decoder = new RunLengthBitPackingHybridDecoder(width, new ByteArrayInputStream(page));
    int[] values = new int[count];
    for (int i = 0; i < count; i++) {
      values[i] = decoder.readInt();
    }
    return values;
  }

  private static byte[] encode(int width, int[] values) throws IOException {
    try (var encoder =
        new RunLengthBitPackingHybridEncoder(width, 64, 1 << 16, new HeapByteBufferAllocator())) {
      for (int value : values) {
        encoder.writeInt(value);
      }
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      encoder.toBytes().writeAllTo(out);
      return out.toByteArray();
    }
  }
}
