package dev.kindling.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.Int128;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.sql.execution.columnar.DOUBLE;
import org.apache.spark.sql.execution.columnar.INT;
import org.apache.spark.sql.execution.columnar.LONG;
import org.jspecify.annotations.Nullable;

/** Checks that all ways to read a vector agree. */
public final class Vectors {
  private Vectors() {}

  /** Each row: null, a fixed-width value as a {@link BigInteger}, or the bytes in hex. */
  public static List<@Nullable Object> values(Vector vector) {
    Vector plain = vector.type() == ValueType.BYTES ? vector.bytes() : vector.flat();
    List<@Nullable Object> values = new ArrayList<>();
    for (int row = 0; row < vector.size(); row++) {
      if (plain.isNull(row)) {
        values.add(null);
      } else if (plain instanceof BytesVector bytes) {
        int start = bytes.starts()[row];
        values.add(HexFormat.of().formatHex(bytes.data(), start, start + bytes.lengths()[row]));
      } else {
        values.add(Int128.toBigInteger(plain.flat().high(row), plain.flat().values()[row]));
      }
    }
    return values;
  }

  /**
   * Gathers rows and fills a kernel's column before the vector is loaded, and compares afterwards.
   */
  public static void assertReadsAgree(Vector vector, Random random) {
    int size = vector.size();
    int[] sparse = IntStream.range(0, size).filter(_ -> random.nextInt(20) == 0).toArray();
    int[] shuffled = random.ints(size / 10, 0, size).toArray();
    List<@Nullable Object> fromSparse = values(vector.gather(new Selection(sparse, sparse.length)));
    int from = random.nextBoolean() ? 0 : random.nextInt(size);
    Lane lane = vector.type().lane();
    Column lanes = new Column(lane == null ? Lane.INT : lane);
    boolean fits = vector.read(from, size - from, lanes);
    long[] valid = vector.validity();
    List<@Nullable Object> fromShuffled =
        values(vector.gather(new Selection(shuffled, shuffled.length)));

    List<@Nullable Object> all = values(vector);
    assertThat(fromSparse).isEqualTo(Arrays.stream(sparse).mapToObj(all::get).toList());
    assertThat(fromShuffled).isEqualTo(Arrays.stream(shuffled).mapToObj(all::get).toList());
    List<@Nullable Object> read = all.subList(from, size);
    assertThat(fits)
        .isEqualTo(
            read.stream()
                .noneMatch(it -> it instanceof BigInteger n && n.bitLength() >= Long.SIZE));
    assertThat(
            IntStream.range(0, size)
                .filter(row -> (all.get(row) != null) != (valid == null || Bits.get(valid, row))))
        .isEmpty();
    assertThat(
            IntStream.range(0, read.size())
                .filter(row -> fits && !holds(lanes, row, read.get(row), vector.type())))
        .isEmpty();
  }

  private static boolean holds(Column lanes, int row, @Nullable Object value, ValueType type) {
    if (!(value instanceof BigInteger number)) {
      return Bits.get(lanes.valid(), row) == (value != null);
    }
    long bits = number.longValue();
    return Bits.get(lanes.valid(), row)
        && switch (lanes.lane()) {
          case BOOL -> Bits.get(lanes.bits(), row) == (bits == 1);
          case INT -> lanes.ints()[row] == bits;
          case LONG -> lanes.longs()[row] == bits;
          case DOUBLE ->
              Double.compare(
                      lanes.doubles()[row],
                      type == ValueType.FLOAT
                          ? Float.intBitsToFloat((int) bits)
                          : Double.longBitsToDouble(bits))
                  == 0;
        };
  }
}
