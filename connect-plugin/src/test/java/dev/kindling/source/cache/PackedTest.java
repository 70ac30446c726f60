package dev.kindling.source.cache;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PackedTest {
  private final SplittableRandom random = new SplittableRandom(1);

  @Test
  void everyWidthAndLengthDecodesFromAnyPosition() {
    for (int width = 0; width <= Long.SIZE; width++) {
      for (int count : new int[] {1, 2, 31, 33, 1023, 1025, 5000}) {
        long span = width == 0 ? 0 : -1L >>> (Long.SIZE - width);
        for (long min : new long[] {Long.MIN_VALUE, ~(span >>> 1), Long.MAX_VALUE - span}) {
          assertDecodes(min, span, count);
        }
      }
    }
  }

  @Test
  void theLongestSequenceDecodes() {
    for (long span : new long[] {1, 7, 1023, 0xFFFF_FFFFL}) {
      assertDecodes(-5, span, Packed.MAX_COUNT);
    }
  }

  private void assertDecodes(long min, long span, int count) {
    long[] values = random.longs(count).map(bits -> min + (bits & span)).toArray();
    values[0] = min;
    values[count - 1] = min + span;
    ByteBuffer out = ByteBuffer.allocate(Packed.maxBytes(count)).order(ByteOrder.LITTLE_ENDIAN);
    Packed.write(values, count, min, min + span, out);
    Packed packed = new Packed(out.flip(), count);
    assertThat(out.remaining()).isZero();

    int from = random.nextInt(count);
    long[] expected = Arrays.copyOfRange(values, from, count);
    assertThat(IntStream.range(from, count).mapToLong(packed::get).toArray()).isEqualTo(expected);
    long[] longs = new long[expected.length];
    packed.read(from, longs.length, longs);
    assertThat(longs).isEqualTo(expected);
    double[] doubles = new double[expected.length];
    packed.readDoubles(from, doubles.length, doubles);
    assertThat(doubles)
        .isEqualTo(Arrays.stream(expected).mapToDouble(Double::longBitsToDouble).toArray());
    if (min >= Integer.MIN_VALUE && min + span <= Integer.MAX_VALUE) {
      int[] ints = new int[expected.length];
      packed.read(from, ints.length, ints);
      assertThat(Arrays.stream(ints).asLongStream().toArray()).isEqualTo(expected);
    }
  }
}
