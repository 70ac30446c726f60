package dev.kindling.kernels.vector;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class BatchCodecTest {
  private static final List<ValueType> TYPES = List.of(ValueType.values());

  private final SplittableRandom random = new SplittableRandom(1);

  @Test
  void everyTypeAndEncodingComesBack() {
    for (int round = 0; round < 300; round++) {
      Batch batch = batch(round < 140 ? round : random.nextInt(3000));
      assertThat(rows(BatchCodec.decode(BatchCodec.encode(batch), TYPES))).isEqualTo(rows(batch));
    }
  }

  @Test
  void chosenRowsOfManyBatchesAreJoined() {
    BatchEncoder encoder = new BatchEncoder();
    BatchDecoder decoder = new BatchDecoder(TYPES);
    for (int round = 0; round < 100; round++) {
      List<String> expected = new ArrayList<>();
      encoder.clear();
      decoder.clear();
      for (int part = random.nextInt(6); part >= 0; part--) {
        Batch batch = batch(1 + random.nextInt(100));
        int[] chosen = random.ints(2 + random.nextInt(150), 0, batch.size()).toArray();
        encoder.append(batch, chosen, 1, chosen.length - 1);
        expected.addAll(
            rows(batch.select(new Selection(chosen, chosen.length))).subList(1, chosen.length));
      }
      for (int at = 0; at < encoder.size(); ) {
        at = decoder.append(encoder.bytes(), at);
      }
      assertThat(rows(decoder.build())).isEqualTo(expected);
    }
  }

  @Test
  void closeNumbersTakeAByteEach() {
    long[] values = random.longs(1000, 1L << 40, (1L << 40) + 256).toArray();
    Batch batch = new Batch(1000, new FlatVector(ValueType.LONG, 1000, values, null));
    assertThat(BatchCodec.encode(batch)).hasSizeLessThan(1016);
  }

  @Test
  void rowsWithoutColumnsKeepTheirCount() {
    assertThat(BatchCodec.decode(BatchCodec.encode(new Batch(70_000)), List.of()).size())
        .isEqualTo(70_000);
  }

  private Batch batch(int rows) {
    return new Batch(rows, TYPES.stream().map(type -> vector(type, rows)).toArray(Vector[]::new));
  }

  private Vector vector(ValueType type, int rows) {
    int nullsInFour = random.nextBoolean() ? 0 : random.nextInt(5);
    if (random.nextBoolean()) {
      return plain(type, rows, nullsInFour);
    }
    int entries = 1 + random.nextInt(40);
    return new DictionaryVector(
        plain(type, entries, 0),
        rows,
        random.ints(rows, 0, entries).toArray(),
        plain(ValueType.INT, rows, nullsInFour).validity());
  }

  private Vector plain(ValueType type, int rows, int nullsInFour) {
    VectorBuilder values = new VectorBuilder(type);
    int shift = random.nextInt(4) == 0 ? 63 : random.nextInt(64);
    long base = random.nextLong() >> random.nextInt(64);
    boolean wide = type == ValueType.INT128 && random.nextBoolean();
    for (int row = 0; row < rows; row++) {
      if (random.nextInt(4) < nullsInFour) {
        values.appendNull();
      } else if (type == ValueType.BYTES) {
        byte[] bytes = new byte[random.nextInt(shift + 1)];
        random.nextBytes(bytes);
        values.appendBytes(bytes, 0, bytes.length);
      } else if (wide) {
        values.appendInt128(random.nextLong() >> shift, random.nextLong());
      } else {
        values.appendLong(base + (random.nextLong() >> shift));
      }
    }
    return values.build();
  }

  private static List<String> rows(Batch batch) {
    List<String> rows = new ArrayList<>();
    for (int row = 0; row < batch.size(); row++) {
      StringBuilder text = new StringBuilder();
      for (int i = 0; i < batch.width(); i++) {
        text.append(value(batch.column(i), row)).append('|');
      }
      rows.add(text.toString());
    }
    return rows;
  }

  private static String value(Vector vector, int row) {
    if (vector.isNull(row)) {
      return "null";
    }
    if (vector.type() != ValueType.BYTES) {
      return vector.flat().high(row) + ":" + vector.flat().values()[row];
    }
    BytesVector bytes = vector.bytes();
    int start = bytes.starts()[row];
    return java.util.HexFormat.of().formatHex(bytes.data(), start, start + bytes.lengths()[row]);
  }
}
