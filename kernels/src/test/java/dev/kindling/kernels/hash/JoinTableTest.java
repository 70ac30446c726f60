package dev.kindling.kernels.hash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchBuilder;
import dev.kindling.kernels.vector.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table against a map of lists, for each of its indexes. */
class JoinTableTest {
  /** Consecutive keys, a bitmap with gaps, and keys too far apart for one, at both ends of long. */
  @ParameterizedTest
  @ValueSource(longs = {1, 37, 1L << 40, Long.MAX_VALUE / 3})
  void findsEachKeysRowsInOrder(long step) {
    Random random = new Random(step);
    for (int round = 0; round < 60; round++) {
      long base = List.of(0L, -500L, Long.MIN_VALUE, Long.MAX_VALUE - 900).get(round % 4);
      int distinct = 1 + random.nextInt(900);
      int width = round % 5 == 0 ? 2 : 1;
      int size = round < 3 ? round : random.nextInt(2500);
      boolean unique = round % 3 == 1;
      Batch rows =
          keys(random, size, width, i -> base + step * (unique ? i : random.nextInt(distinct)));
      Map<List<Long>, List<Integer>> expected = new HashMap<>();
      for (int row = 0; row < size; row++) {
        if (!key(rows, row).contains(null)) {
          expected.computeIfAbsent(key(rows, row), _ -> new ArrayList<>()).add(row);
        }
      }
      JoinTable table = new JoinTable(rows, IntStream.range(0, width).toArray(), round % 2 == 0);
      assertThat(table.keys()).isEqualTo(expected.size());
      JoinTable.Finder finder = table.finder();
      for (int spread : new int[] {20, 1, 1}) {
        Batch probe =
            keys(
                random,
                Batch.MAX_ROWS,
                width,
                _ -> base + step * random.nextInt(-9, spread * distinct));
        List<List<Integer>> wanted =
            IntStream.range(0, probe.size())
                .mapToObj(row -> expected.getOrDefault(key(probe, row), List.of()))
                .toList();
        assertThat(matches(table, finder, probe)).isEqualTo(wanted);
      }
    }
  }

  private static List<List<Integer>> matches(
      JoinTable table, JoinTable.Finder finder, Batch probe) {
    int[] rows = new int[probe.size()];
    int[] ids = new int[probe.size()];
    List<List<Integer>> matches = new ArrayList<>(Collections.nCopies(probe.size(), List.of()));
    for (int i = 0, hits = finder.find(probe, rows, ids); i < hits; i++) {
      int from = table.start(ids[i]);
      matches.set(
          rows[i], Arrays.stream(table.byKey(), from, table.start(ids[i] + 1)).boxed().toList());
    }
    return matches;
  }

  private static Batch keys(
      Random random, int size, int width, java.util.function.IntToLongFunction value) {
    BatchBuilder builder = new BatchBuilder(Collections.nCopies(width, ValueType.LONG));
    boolean nulls = random.nextBoolean();
    for (int row = 0; row < size; row++) {
      for (int k = 0; k < width; k++) {
        if (nulls && random.nextInt(10) == 0) {
          builder.column(k).appendNull();
        } else {
          builder.column(k).appendLong(k == 0 ? value.applyAsLong(row) : random.nextInt(2));
        }
      }
    }
    builder.endRows(size);
    return builder.build();
  }

  private static List<Long> key(Batch rows, int row) {
    return IntStream.range(0, rows.width())
        .mapToObj(k -> rows.column(k).isNull(row) ? null : rows.column(k).flat().values()[row])
        .toList();
  }
}
