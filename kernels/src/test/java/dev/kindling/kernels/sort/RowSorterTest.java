package dev.kindling.kernels.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.Int128;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.kernels.vector.VectorBuilder;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RowSorterTest {
  private static final List<ValueType> TYPES = List.of(ValueType.values());
  private static final double[] DOUBLES = {
    0.0,
    -0.0,
    Double.NaN,
    Double.longBitsToDouble(-1L),
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    Double.MIN_VALUE,
    -Double.MAX_VALUE,
    1.5,
    -1.5
  };
  private static final long[] LONGS = {Long.MIN_VALUE, Long.MAX_VALUE, 0, -1, 1, 1L << 40};

  /** Random rows, and their order as plain Java gives it. */
  private record Table(
      Batch batch, List<ValueType> types, List<SortField> fields, Comparator<Integer> order) {
    static Table random(Random random) {
      int rows = random.nextInt(new int[] {10, 100, 4000}[random.nextInt(3)]);
      List<ValueType> types = new ArrayList<>();
      List<SortField> fields = new ArrayList<>();
      List<Vector> columns = new ArrayList<>();
      Comparator<Integer> order = (_, _) -> 0;
      for (int i = 0, width = 1 + random.nextInt(4); i < width; i++) {
        types.add(TYPES.get(random.nextInt(TYPES.size())));
        SortField field = new SortField(i, random.nextBoolean(), random.nextBoolean());
        Vector column = column(types.get(i), rows, random);
        fields.add(field);
        columns.add(column);
        order = order.thenComparing((a, b) -> compare(column, field, a, b));
      }
      types.add(ValueType.LONG);
      columns.add(
          new FlatVector(
              ValueType.LONG, rows, IntStream.range(0, rows).asLongStream().toArray(), null));
      return new Table(new Batch(rows, columns.toArray(Vector[]::new)), types, fields, order);
    }

    int[] expected() {
      return IntStream.range(0, batch.size()).boxed().sorted(order).mapToInt(row -> row).toArray();
    }
  }

  @Test
  void sortsStablyInSparksOrder() {
    Random random = new Random(1);
    for (int i = 0; i < 300; i++) {
      Table table = Table.random(random);
      assertThat(RowSorter.sort(table.batch, table.fields))
          .as("%s %s", table.types, table.fields)
          .isEqualTo(table.expected());
    }
  }

  @Test
  void comparisonsPrefixesAndChangesAgreeWithTheOrder() {
    Random random = new Random(2);
    for (int i = 0; i < 100; i++) {
      Table table = Table.random(random);
      SortKeys keys = new SortKeys(table.batch, table.fields);
      long[] prefixes = new long[table.batch.size()];
      keys.prefixes(prefixes);
      long[] changes = keys.changes();
      for (int row = 1; row < Math.min(200, prefixes.length); row++) {
        int expected = Integer.signum(table.order.compare(row, row - 1));
        assertThat(Integer.signum(keys.compare(row, keys, row - 1))).isEqualTo(expected);
        assertThat(Long.compare(prefixes[row], prefixes[row - 1])).isIn(0, expected);
        assertThat(Bits.get(changes, row)).isEqualTo(expected != 0);
      }
    }
  }

  @Test
  void mergesRunsStably() {
    Random random = new Random(3);
    for (int i = 0; i < 100; i++) {
      Table table = Table.random(random);
      List<BatchIterator> runs = new ArrayList<>();
      for (int from = 0, rows; from < table.batch.size(); from += rows) {
        rows = 1 + random.nextInt(table.batch.size() - from);
        Batch run = table.batch.slice(from, rows);
        runs.add(
            BatchIterator.over(run.select(new Selection(RowSorter.sort(run, table.fields), rows))));
      }
      BatchIterator merged = new SortedMerge(runs, table.types, table.fields);
      IntStream.Builder rows = IntStream.builder();
      for (Batch batch = merged.next(); batch != null; batch = merged.next()) {
        Arrays.stream(batch.column(batch.width() - 1).flat().values(), 0, batch.size())
            .forEach(row -> rows.add((int) row));
      }
      assertThat(rows.build().toArray()).isEqualTo(table.expected());
    }
  }

  @Test
  void sortsStringsThatAreAllPrefixesOfOneAnother() {
    int rows = 6000;
    int[] lengths = IntStream.range(0, rows).map(row -> rows - row).toArray();
    Batch batch =
        new Batch(rows, new BytesVector(rows, new byte[rows], new int[rows], lengths, null));
    assertThat(RowSorter.sort(batch, List.of(new SortField(0, true, true))))
        .isEqualTo(IntStream.range(0, rows).map(row -> rows - 1 - row).toArray());
  }

  /** Rows drawn from a few or many values, as a dictionary or plain. Null rows hold rubbish. */
  private static Vector column(ValueType type, int rows, Random random) {
    VectorBuilder entries = new VectorBuilder(type);
    boolean edges = random.nextBoolean();
    for (int i = random.nextInt(random.nextBoolean() ? 8 : 3000); i >= 0; i--) {
      long number =
          edges && random.nextBoolean()
              ? LONGS[random.nextInt(LONGS.length)]
              : random.nextLong() >> (edges ? 0 : 50);
      double real =
          edges && random.nextBoolean()
              ? DOUBLES[random.nextInt(DOUBLES.length)]
              : random.nextGaussian();
      switch (type) {
        case BOOLEAN -> entries.appendLong(number & 1);
        case BYTE -> entries.appendLong((byte) number);
        case SHORT -> entries.appendLong((short) number);
        case INT -> entries.appendLong(number << 32 >> 32);
        case LONG -> entries.appendLong(number);
        case FLOAT -> entries.appendLong(Float.floatToRawIntBits((float) real));
        case DOUBLE -> entries.appendLong(Double.doubleToRawLongBits(real));
        case INT128 -> entries.appendInt128(edges ? random.nextInt(4) - 2 : number >> 63, number);
        case BYTES -> {
          StringBuilder text = new StringBuilder(edges ? "" : "a common beginning");
          random.ints(random.nextInt(18), 0, 3).forEach(c -> text.append("\0a\u00ff".charAt(c)));
          entries.appendBytes(
              text.toString().getBytes(StandardCharsets.ISO_8859_1), 0, text.length());
        }
      }
    }
    long[] validity = random.nextBoolean() ? null : random.longs(Bits.words(rows)).toArray();
    Vector column =
        new DictionaryVector(
            entries.build(), rows, random.ints(rows, 0, entries.size()).toArray(), validity);
    return random.nextBoolean() ? column : type == ValueType.BYTES ? column.bytes() : column.flat();
  }

  private static int compare(Vector column, SortField field, int a, int b) {
    if (column.isNull(a) || column.isNull(b)) {
      return field.nullsFirst()
          ? Boolean.compare(column.isNull(b), column.isNull(a))
          : Boolean.compare(column.isNull(a), column.isNull(b));
    }
    int order =
        switch (column.type()) {
          case BYTES -> text(column.bytes(), a).compareTo(text(column.bytes(), b));
          case FLOAT, DOUBLE ->
              real(column, a) == real(column, b)
                  ? 0
                  : Double.compare(real(column, a), real(column, b));
          case BOOLEAN, BYTE, SHORT, INT, LONG, INT128 ->
              integer(column.flat(), a).compareTo(integer(column.flat(), b));
        };
    return field.ascending() ? order : -order;
  }

  private static String text(BytesVector strings, int row) {
    return new String(
        strings.data(), strings.starts()[row], strings.lengths()[row], StandardCharsets.ISO_8859_1);
  }

  private static double real(Vector column, int row) {
    long bits = column.flat().values()[row];
    return column.type() == ValueType.FLOAT
        ? Float.intBitsToFloat((int) bits)
        : Double.longBitsToDouble(bits);
  }

  private static BigInteger integer(FlatVector column, int row) {
    return Int128.toBigInteger(column.high(row), column.values()[row]);
  }
}
