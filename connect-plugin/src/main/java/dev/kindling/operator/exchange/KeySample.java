package dev.kindling.operator.exchange;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchBuilder;
import dev.kindling.kernels.vector.BatchCodec;
import dev.kindling.kernels.vector.BatchDecoder;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.ValueType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** A uniform sample of one task's keys, and the number of rows that it stands for. */
record KeySample(long rows, Batch keys) {

  /** Keeps all rows of a small input, and otherwise between about one and two times the size. */
  static KeySample of(BatchIterator keys, List<ValueType> types, int size, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    BatchBuilder kept = new BatchBuilder(types);
    int[] chosen = new int[Batch.MAX_ROWS];
    double rate = 1;
    long rows = 0;
    long nextRow = 0;
    for (Batch batch = keys.next(); batch != null; batch = keys.next()) {
      int count = 0;
      for (; nextRow < rows + batch.size(); nextRow += gap(rate, random)) {
        chosen[count++] = (int) (nextRow - rows);
      }
      rows += batch.size();
      if (count > 0) {
        kept.append(batch.select(new Selection(chosen, count)));
      }
      while (kept.size() > 2L * size) {
        kept = half(kept, types, random);
        rate /= 2;
        nextRow = rows - 1 + gap(rate, random);
      }
    }
    return new KeySample(rows, kept.build());
  }

  /** The distance to the next chosen row, if each is chosen at this rate. */
  private static long gap(double rate, SplittableRandom random) {
    return rate == 1 ? 1 : 1 + (long) (Math.log(1 - random.nextDouble()) / Math.log1p(-rate));
  }

  /** One of each two neighbours. */
  private static BatchBuilder half(
      BatchBuilder sample, List<ValueType> types, SplittableRandom random) {
    int[] rows = new int[sample.size() / 2];
    Arrays.setAll(rows, i -> 2 * i + random.nextInt(2));
    BatchBuilder half = new BatchBuilder(types);
    half.append(sample.build().select(new Selection(rows, rows.length)));
    return half;
  }

  /** As a task's result, which Kryo then needs no registration for. */
  byte[] toBytes() {
    byte[] encoded = BatchCodec.encode(keys);
    return ByteBuffer.allocate(Long.BYTES + encoded.length).putLong(rows).put(encoded).array();
  }

  static KeySample fromBytes(byte[] bytes, List<ValueType> types) {
    BatchDecoder decoder = new BatchDecoder(types);
    decoder.append(bytes, Long.BYTES);
    return new KeySample(ByteBuffer.wrap(bytes).getLong(), decoder.build());
  }
}
