package dev.kindling.operator.aggregate;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.LaneVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One column of the current batch, in the form that accumulators ask for. Each form is made once.
 */
final class ArgumentValues {
  /** A smaller batch does not repay a block's arrays. */
  private static final int LARGE = Block.ROWS / 4;

  private Vector vector = DictionaryVector.nulls(ValueType.BOOLEAN, 0);
  private boolean readsNumbers;
  private boolean readsVector;
  private boolean isRead;

  /** Null where the numbers are those of the flat vector. */
  private @Nullable Column lanes;

  private @Nullable Column copy;
  private @Nullable Column bitmap;
  private long[] widened = {};
  private boolean isWidened;

  /** Announces calls to {@link #longs}, {@link #ints}, {@link #high} or {@link #doubles}. */
  ArgumentValues asNumbers() {
    readsNumbers = true;
    return this;
  }

  /** Announces calls to {@link #vector}. Of a column that is only counted, no value is decoded. */
  ArgumentValues asVector() {
    readsVector = true;
    return this;
  }

  void set(Vector next) {
    vector = next;
    isRead = false;
    isWidened = false;
  }

  Vector vector() {
    return vector;
  }

  void clearNulls(long[] rows) {
    Column column = readsNumbers ? lanes() : readsVector ? null : bitmap();
    and(rows, column == null ? vector.validity() : column.valid());
  }

  /** For a boolean. */
  void clearUntrue(long[] rows) {
    Column column = Objects.requireNonNull(bitmap());
    and(rows, column.valid());
    and(rows, column.bits());
  }

  /** The values, if they are at hand as ints. */
  int @Nullable [] ints() {
    Column column = lanes();
    return column != null && column.lane() == Lane.INT ? column.ints() : null;
  }

  /** Booleans, integers, or the lower halves of decimals. */
  long[] longs() {
    Column column = lanes();
    if (column == null) {
      return vector.flat().values();
    }
    if (column.lane() == Lane.LONG) {
      return column.longs();
    }
    if (!isWidened) {
      if (widened.length == 0) {
        widened = new long[Block.ROWS];
      }
      int[] ints = column.ints();
      for (int row = 0; row < Block.ROWS; row++) {
        widened[row] = ints[row];
      }
      isWidened = true;
    }
    return widened;
  }

  /** As {@link FlatVector#high()}. */
  long @Nullable [] high() {
    return lanes() == null ? vector.flat().high() : null;
  }

  /** Floats or doubles. */
  double[] doubles() {
    return Objects.requireNonNull(lanes()).doubles();
  }

  private @Nullable Column lanes() {
    if (!isRead) {
      lanes = read(Objects.requireNonNull(vector.type().lane()));
      isRead = true;
    }
    return lanes;
  }

  private @Nullable Column read(Lane lane) {
    if (lane == Lane.BOOL) {
      return null;
    }
    if (vector instanceof LaneVector computed) {
      return computed.column();
    }
    if (lane != Lane.DOUBLE && (vector instanceof FlatVector || vector.size() < LARGE)) {
      return null;
    }
    if (copy == null) {
      copy = new Column(lane);
    }
    return readInto(copy);
  }

  /** A column with the nulls, and with the values too if they are booleans. */
  private @Nullable Column bitmap() {
    if (vector instanceof LaneVector computed) {
      return computed.column();
    }
    if (bitmap == null) {
      bitmap = new Column(Lane.BOOL);
    }
    return readInto(bitmap);
  }

  /** Null for decimals that need more than 64 bits. */
  private @Nullable Column readInto(Column column) {
    int rows = vector.size();
    return vector.read(0, rows, column) || vector.load().read(0, rows, column) ? column : null;
  }

  private void and(long[] rows, long @Nullable [] bits) {
    for (int word = 0; bits != null && word < Bits.words(vector.size()); word++) {
      rows[word] &= bits[word];
    }
  }
}
