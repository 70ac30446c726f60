package dev.kindling.aggregate;

import dev.kindling.columns.Lanes;
import dev.kindling.columns.Values;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.data.Lane;
import dev.kindling.strings.Memo;
import dev.kindling.strings.Text;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.types.UTF8String;

/** Turns a key's values into longs that are equal when the values are, and back. */
abstract sealed class KeyCoder {
  static KeyCoder of(Key key) {
    return switch (key) {
      case Key.Text(int column) -> new OfStrings(column);
      case Key.Computed(int output, DataType type) ->
          Lanes.isWide(type)
              ? new OfWideDecimals(output, (DecimalType) type)
              : new OfLanes(output, type);
    };
  }

  /** Writes a code for each of the rows, any for a null, and returns the block's validity. */
  abstract long[] read(Input input, Rows live, long[] codes);

  abstract void write(long code, UnsafeRowWriter row, int field);

  void writeNull(UnsafeRowWriter row, int field) {
    row.setNullAt(field);
  }

  /** The memory that it holds. */
  long bytes() {
    return 0;
  }

  private static void gather(Column values, Rows live, long[] codes) {
    int[] rows = live.list();
    switch (values.lane()) {
      case INT -> {
        int[] ints = values.ints();
        for (int i = 0; i < live.count; i++) {
          codes[i] = ints[rows[i]];
        }
      }
      case LONG -> {
        long[] longs = values.longs();
        for (int i = 0; i < live.count; i++) {
          codes[i] = longs[rows[i]];
        }
      }
      case BOOL, DOUBLE -> {
        for (int i = 0; i < live.count; i++) {
          codes[i] = Fields.bits(values, rows[i]);
        }
      }
    }
  }

  private static final class OfLanes extends KeyCoder {
    private final int output;
    private final LongUnaryOperator toWord;

    OfLanes(int output, DataType type) {
      this.output = output;
      toWord = Fields.toWord(type);
    }

    @Override
    long[] read(Input input, Rows live, long[] codes) {
      Column values = input.outputs().get(output).lanes();
      gather(values, live, codes);
      return values.valid();
    }

    @Override
    void write(long code, UnsafeRowWriter row, int field) {
      row.write(field, toWord.applyAsLong(code));
    }
  }

  private static final class OfStrings extends KeyCoder {
    private final Interner strings = new Interner();
    private final Column ids = new Column(Lane.INT);
    private final Memo memo;

    OfStrings(int column) {
      memo = new Memo(new Text(column, List.of()), strings::idOf);
    }

    @Override
    long[] read(Input input, Rows live, long[] codes) {
      memo.read(input.batch(), input.from(), input.rows(), live.bits, ids);
      gather(ids, live, codes);
      return ids.valid();
    }

    @Override
    void write(long code, UnsafeRowWriter row, int field) {
      row.write(field, strings.get((int) code));
    }

    @Override
    long bytes() {
      return strings.bytes();
    }
  }

  /** A value of up to 62 bits is its own code, and the larger ones are numbered above those. */
  private static final class OfWideDecimals extends KeyCoder {
    private static final long LARGE = 1L << 62;

    private final int output;
    private final DecimalType type;
    private final Interner large = new Interner();

    OfWideDecimals(int output, DecimalType type) {
      this.output = output;
      this.type = type;
    }

    @Override
    long[] read(Input input, Rows live, long[] codes) {
      Values values = input.outputs().get(output);
      gather(values.lanes(), live, codes);
      int[] rows = live.list();
      for (int i = 0; i < live.count; i++) {
        if ((values.objects() != null || codes[i] >= LARGE || codes[i] < -LARGE)
            && Bits.get(values.lanes().valid(), rows[i])) {
          BigInteger digits = values.decimal(rows[i], type.scale()).unscaledValue();
          codes[i] =
              digits.bitLength() <= 62
                  ? digits.longValue()
                  : LARGE + large.idOf(UTF8String.fromBytes(digits.toByteArray()));
        }
      }
      return values.lanes().valid();
    }

    @Override
    void write(long code, UnsafeRowWriter row, int field) {
      BigDecimal value =
          code < LARGE
              ? BigDecimal.valueOf(code, type.scale())
              : new BigDecimal(
                  new BigInteger(large.get((int) (code - LARGE)).getBytes()), type.scale());
      Fields.write(row, field, value, type);
    }

    @Override
    void writeNull(UnsafeRowWriter row, int field) {
      Fields.writeNull(row, field, type);
    }

    @Override
    long bytes() {
      return large.bytes();
    }
  }
}
