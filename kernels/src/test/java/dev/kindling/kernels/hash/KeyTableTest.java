package dev.kindling.kernels.hash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.kernels.vector.VectorBuilder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class KeyTableTest {
  private static final List<ValueType> TYPES =
      List.of(ValueType.INT, ValueType.LONG, ValueType.INT128, ValueType.BYTES, ValueType.BYTES);

  @Test
  void aCompactTableOfSparseKeysStaysSmall() {
    long[] keys = LongStream.range(0, 1024).map(row -> row % 256 * 1000).toArray();
    KeyTable table = new KeyTable(List.of(ValueType.INT), true);
    table.insert(new Batch(1024, new FlatVector(ValueType.INT, 1024, keys, null)), new int[1024]);
    assertThat(table.size()).isEqualTo(256);
    assertThat(table.retainedBytes()).isLessThan(100_000);
  }

  @Test
  void numbersKeysAsAMapWould() {
    for (int seed = 0; seed < 150; seed++) {
      Random random = new Random(seed);
      List<Source> sources = Stream.generate(() -> new Source(random)).limit(seed % 4).toList();
      KeyTable table = new KeyTable(sources.stream().map(source -> source.type).toList());
      Map<List<String>, Integer> expected = new LinkedHashMap<>();
      Map<List<String>, Long> hashes = new HashMap<>();
      for (int round = seed % 10 == 1 ? 40 : random.nextInt(8); round > 0; round--) {
        Batch batch = batch(sources, random);
        int[] ids = new int[batch.size()];
        table.insert(batch, ids);
        long[] hashed = new long[batch.size()];
        KeyHash.hash(batch, 1, hashed);
        List<List<String>> rows = rows(batch);
        assertThat(ids)
            .as("seed %d", seed)
            .isEqualTo(
                rows.stream()
                    .mapToInt(row -> expected.computeIfAbsent(row, _ -> expected.size()))
                    .toArray());
        assertThat(hashed)
            .isEqualTo(
                IntStream.range(0, ids.length)
                    .mapToLong(i -> hashes.computeIfAbsent(rows.get(i), _ -> hashed[i]))
                    .toArray());
      }
      assertThat(rows(table.keys(0, table.size()))).isEqualTo(List.copyOf(expected.keySet()));
      KeyTable.Finder finder = table.finder();
      for (int round = 0; round < 3; round++) {
        Batch batch = batch(sources, random);
        int[] ids = new int[batch.size()];
        finder.find(batch, ids);
        assertThat(ids)
            .as("seed %d", seed)
            .isEqualTo(
                rows(batch).stream().mapToInt(row -> expected.getOrDefault(row, -1)).toArray());
      }
    }
  }

  private static Batch batch(List<Source> sources, Random random) {
    int rows = 1 + random.nextInt(random.nextBoolean() ? 10 : Batch.MAX_ROWS);
    return new Batch(
        rows, sources.stream().map(source -> source.next(rows)).toArray(Vector[]::new));
  }

  private static List<List<String>> rows(Batch batch) {
    return IntStream.range(0, batch.size())
        .mapToObj(
            row ->
                IntStream.range(0, batch.width())
                    .mapToObj(k -> text(batch.column(k), row))
                    .toList())
        .toList();
  }

  private static String text(Vector vector, int row) {
    if (vector.isNull(row)) {
      return "null";
    }
    if (vector.type() != ValueType.BYTES) {
      return vector.flat().high(row) + ":" + vector.flat().values()[row];
    }
    BytesVector bytes = vector.bytes();
    return new String(
        bytes.data(), bytes.starts()[row], bytes.lengths()[row], StandardCharsets.UTF_8);
  }

  /** A column whose values drift, with nulls, extremes and dictionaries in some batches. */
  private static final class Source {
    final ValueType type;
    private final Random random;
    private final int range;
    private final boolean extremes;
    private final Vector entries;
    private long base;

    Source(Random random) {
      this.random = random;
      type = TYPES.get(random.nextInt(TYPES.size()));
      range = 1 << random.nextInt(random.nextBoolean() ? 6 : 24);
      extremes = type != ValueType.INT && random.nextInt(4) == 0;
      entries = plain(1 + random.nextInt(300), false);
    }

    Vector next(int rows) {
      base += random.nextInt(2 * range) - range;
      Vector plain = plain(rows, random.nextInt(3) == 0);
      return random.nextBoolean()
          ? plain
          : new DictionaryVector(
              entries, rows, random.ints(rows, 0, entries.size()).toArray(), plain.validity());
    }

    private Vector plain(int rows, boolean nulls) {
      VectorBuilder builder = new VectorBuilder(type);
      for (int row = 0; row < rows; row++) {
        long value = base + random.nextInt(range);
        if (extremes && random.nextInt(50) == 0) {
          value = Long.MAX_VALUE + random.nextLong(-2, 5);
        }
        if (nulls && random.nextInt(5) == 0) {
          builder.appendNull();
        } else if (type == ValueType.BYTES) {
          byte[] bytes =
              Long.toString(value).repeat((int) (value & 3)).getBytes(StandardCharsets.UTF_8);
          builder.appendBytes(bytes, 0, bytes.length);
        } else if (type == ValueType.INT128 && extremes) {
          builder.appendInt128(random.nextInt(3) - 1, value);
        } else {
          builder.appendLong(value);
        }
      }
      return builder.build();
    }
  }
}
