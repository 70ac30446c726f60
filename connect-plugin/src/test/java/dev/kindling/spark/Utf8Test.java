package dev.kindling.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;

class Utf8Test {
  @Test
  void countsAndSlicesAnyBytesAsSparkDoes() {
    Random random = new Random(1);
    for (int round = 0; round < 50_000; round++) {
      byte[] column = new byte[48];
      int oneOtherIn = 1 + random.nextInt(40);
      for (int i = 0; i < column.length; i++) {
        column[i] = (byte) random.nextInt(random.nextInt(oneOtherIn) == 0 ? 256 : 128);
      }
      int start = random.nextInt(8);
      int size = random.nextInt(40);
      UTF8String value = UTF8String.fromBytes(column, start, size);
      byte[] row = Arrays.copyOf(Arrays.copyOfRange(column, start, start + size), size + 8);
      UTF8String sparks = UTF8String.fromBytes(row, 0, size);
      int position = random.nextInt(-5, 42);
      int length = random.nextInt(8) == 0 ? Integer.MAX_VALUE : random.nextInt(-2, 42);

      assertThat(Utf8.length(value)).isEqualTo(sparks.numChars());
      assertThat(Utf8.substring(value, position, length).getBytes())
          .as("substring(%s, %d, %d)", Arrays.toString(sparks.getBytes()), position, length)
          .isEqualTo(sparks.substringSQL(position, length).getBytes());
    }
  }
}
