package dev.kindling.kernels.vector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.data.Lane;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Random chains of operations on every encoding give what the same operations give on lists. */
class VectorModelTest {
  private final Random random = new Random(3);

  /** A vector, and the values that it must have: null, a {@link BigInteger} or a {@link String}. */
  private record Sample(Vector vector, List<Object> values) {}

  @ParameterizedTest
  @EnumSource
  void selectionsAndSlicesCompose(ValueType type) {
    for (int trial = 0; trial < 60; trial++) {
      Sample sample = sample(type, 1 + random.nextInt(1500));
      for (int step = random.nextInt(5); step > 0; step--) {
        sample = derive(sample);
      }
      assertKernelReads(sample);
      assertThat(values(sample.vector())).isEqualTo(sample.values());
    }
  }

  @ParameterizedTest
  @EnumSource
  void aBuilderKeepsAllThatItWasGiven(ValueType type) {
    VectorBuilder builder = new VectorBuilder(type);
    for (int trial = 0; trial < 40; trial++) {
      builder.clear();
      List<Object> expected = new ArrayList<>();
      List<Sample> built = new ArrayList<>();
      Sample source = sample(type, 1 + random.nextInt(200));
      for (int step = 0; step < 6; step++) {
        // Parts of one source share its dictionary, until another source comes.
        source = random.nextInt(3) == 0 ? sample(type, 1 + random.nextInt(200)) : source;
        Sample part = derive(source);
        if (random.nextInt(4) == 0) {
          part.values().forEach(value -> append(builder, value));
        } else {
          builder.append(part.vector());
        }
        expected.addAll(part.values());
        built.add(new Sample(builder.build(), new ArrayList<>(expected)));
      }
      built.forEach(earlier -> assertThat(values(earlier.vector())).isEqualTo(earlier.values()));
    }
  }

  @ParameterizedTest
  @EnumSource
  void smallBatchesAreJoinedInOrder(ValueType type) {
    List<Sample> parts =
        Stream.generate(
                () ->
                    sample(type, random.nextInt(40) == 0 ? Batch.MAX_ROWS : 1 + random.nextInt(50)))
            .limit(200)
            .toList();
    var input =
        parts.stream().map(part -> new Batch(part.values().size(), part.vector())).iterator();
    BatchIterator batches =
        ((BatchIterator) () -> input.hasNext() ? input.next() : null).coalesced();
    List<Object> rows = new ArrayList<>();
    int count = 0;
    for (Batch batch = batches.next(); batch != null; batch = batches.next(), count++) {
      assertThat(batch.size()).isBetween(1, Batch.MAX_ROWS);
      rows.addAll(values(batch.column(0)));
    }
    assertThat(rows).isEqualTo(parts.stream().flatMap(part -> part.values().stream()).toList());
    assertThat(count).isLessThan(parts.size() / 4);
  }

  @Test
  void joinedRowsComeBeforeTheErrorThatFollowsThem() {
    RuntimeException error = new ArithmeticException();
    var input = Stream.of(2, 3, 0).iterator();
    BatchIterator failing =
        () ->
            Optional.of(input.next())
                .filter(rows -> rows > 0)
                .map(rows -> new Batch(rows))
                .orElseThrow(() -> error);
    BatchIterator batches = failing.coalesced();
    assertThat(batches.next().size()).isEqualTo(5);
    assertThatThrownBy(batches::next).isSameAs(error);
  }

  @Test
  void aFailureGoesWithItsRow() {
    RuntimeException error = new ArithmeticException();
    Sample sample = sample(ValueType.LONG, 3);
    Vector failing = new FailingVector(sample.vector(), new RuntimeException[] {null, error, null});
    assertThat(values(failing.slice(2, 1))).isEqualTo(sample.values().subList(2, 3));
    Batch selected = new Batch(3, failing).select(new Selection(new int[] {2, 1}, 2));
    assertThat(selected.hasFailures()).isTrue();
    assertThatThrownBy(() -> selected.column(0).load()).isSameAs(error);
  }

  @Test
  void aRepeatedHugeValueIsCutIntoBatchesThatMayBeCopied() {
    int length = Batch.MAX_BYTES / 3;
    Vector entry = new BytesVector(1, new byte[length], new int[] {0}, new int[] {length}, null);
    BatchIterator batches =
        BatchIterator.over(new Batch(100, DictionaryVector.constant(entry, 100))).bounded();
    int rows = 0;
    for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
      assertThat(batch.size()).isBetween(1, 3);
      rows += batch.size();
    }
    assertThat(rows).isEqualTo(100);
  }

  private Sample derive(Sample source) {
    int size = source.values().size();
    int[] rows = random.ints(1 + random.nextInt(size + 5), 0, size).toArray();
    Selection selection = new Selection(rows, rows.length);
    List<Object> selected = Arrays.stream(rows).mapToObj(source.values()::get).toList();
    int from = random.nextBoolean() ? 0 : random.nextInt(size);
    int count = 1 + random.nextInt(size - from);
    return switch (random.nextInt(6)) {
      case 0 -> new Sample(source.vector().load(), source.values());
      case 1 -> new Sample(source.vector().gather(selection), selected);
      case 2, 3 -> new Sample(source.vector().select(selection), selected);
      default ->
          new Sample(
              source.vector().slice(from, count), source.values().subList(from, from + count));
    };
  }

  private Sample sample(ValueType type, int size) {
    double nulls = List.of(0.0, 0.01, 0.5, 1.0).get(random.nextInt(4));
    boolean wide = random.nextBoolean();
    boolean encoded = random.nextInt(3) == 0;
    List<Object> values = new ArrayList<>();
    VectorBuilder builder = new VectorBuilder(type);
    for (int row = encoded ? 9 : size; row > 0; row--) {
      values.add(!encoded && random.nextDouble() < nulls ? null : value(type, wide));
      append(builder, values.getLast());
    }
    if (!encoded) {
      return new Sample(builder.build(), values);
    }
    int[] ids = random.ints(size, 0, values.size()).toArray();
    long[] valid = new long[Bits.words(size)];
    IntStream.range(0, size).forEach(row -> Bits.set(valid, row, random.nextDouble() >= nulls));
    return new Sample(
        new DictionaryVector(builder.build(), size, ids, valid),
        IntStream.range(0, size)
            .mapToObj(row -> Bits.get(valid, row) ? values.get(ids[row]) : null)
            .toList());
  }

  private Object value(ValueType type, boolean wide) {
    long bits = random.nextLong();
    return switch (type) {
      case BYTES -> Long.toString(bits >> random.nextInt(Long.SIZE)).repeat(random.nextInt(4));
      case BOOLEAN -> BigInteger.valueOf(bits & 1);
      case INT128 -> BigInteger.valueOf(bits).shiftLeft(wide ? random.nextInt(Long.SIZE) : 0);
      default -> BigInteger.valueOf(bits >> (Long.SIZE - type.width() * Byte.SIZE));
    };
  }

  private static void append(VectorBuilder builder, Object value) {
    switch (value) {
      case String text ->
          builder.appendBytes(text.getBytes(StandardCharsets.UTF_8), 0, text.length());
      case BigInteger number -> builder.appendInt128(Int128.high(number), number.longValue());
      case null, default -> builder.appendNull();
    }
  }

  private static List<Object> values(Vector vector) {
    List<Object> values = new ArrayList<>();
    for (int row = 0; row < vector.size(); row++) {
      if (vector.isNull(row)) {
        values.add(null);
      } else if (vector.type() == ValueType.BYTES) {
        BytesVector bytes = vector.bytes();
        values.add(
            new String(
                bytes.data(), bytes.starts()[row], bytes.lengths()[row], StandardCharsets.UTF_8));
      } else {
        values.add(Int128.toBigInteger(vector.flat().high(row), vector.flat().values()[row]));
      }
    }
    return values;
  }

  /** A block of rows goes into a kernel's column, and comes back as a kernel's output does. */
  private void assertKernelReads(Sample sample) {
    ValueType type = sample.vector().type();
    // Bytes have no lane, and a float's lane quiets a signalling NaN: of these, only the nulls are
    // read.
    boolean exact = type != ValueType.BYTES && type != ValueType.FLOAT;
    int from = random.nextInt(sample.values().size());
    int rows = Math.min(Batch.MAX_ROWS, sample.values().size() - from);
    List<Object> expected = sample.values().subList(from, from + rows);
    Column column = new Column(exact ? type.lane() : Lane.BOOL);
    boolean fits = sample.vector().read(from, rows, column);
    assertThat(fits)
        .isEqualTo(
            expected.stream()
                .noneMatch(it -> it instanceof BigInteger n && n.bitLength() >= Long.SIZE));
    assertThat(
            IntStream.range(0, rows)
                .filter(row -> Bits.get(column.valid(), row) == (expected.get(row) == null)))
        .isEmpty();
    if (fits && exact) {
      assertThat(values(new LaneVector(type, rows, column))).isEqualTo(expected);
    }
  }
}
