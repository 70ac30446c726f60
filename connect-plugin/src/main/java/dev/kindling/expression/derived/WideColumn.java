package dev.kindling.expression.derived;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.Decimal128;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A {@link WideDecimal} for a kernel, which sends the batch to Spark's code if it uses a row that
 * holds {@link #FAILED}.
 *
 * @param isOutput whether the values stay in the {@link Reader}, and the kernel gets zeros.
 *     Otherwise it gets the unscaled values, and one that a lane cannot hold has failed
 */
public record WideColumn(WideDecimal expression, boolean isOutput) implements DerivedColumn {
  public static final long FAILED = Long.MIN_VALUE;

  @Override
  public Lane lane() {
    return Lane.LONG;
  }

  @Override
  public Reader reader() {
    return new Reader(this);
  }

  /** Evaluates the expression for one task. */
  public static final class Reader implements DerivedColumnReader {
    private final WideColumn column;
    private final Decimal128 value = new Decimal128();
    private final long[] lows = new long[Block.ROWS];
    private final long[] highs = new long[Block.ROWS];
    private final long[] valid = new long[Block.WORDS];
    private boolean outgrewLongs;
    private int rows;

    private Reader(WideColumn column) {
      this.column = column;
    }

    @Override
    public void read(Batch batch, long[] wanted, Column into) {
      @Nullable FlatVector[] loaded = new FlatVector[batch.width()];
      IntFunction<FlatVector> columns =
          index -> {
            FlatVector flat = loaded[index];
            if (flat == null) {
              flat = batch.column(index).flat();
              loaded[index] = flat;
            }
            return flat;
          };
      rows = batch.size();
      outgrewLongs = false;
      for (int word = 0; word < Block.WORDS; word++) {
        valid[word] = 0;
        for (long left = wanted[word]; left != 0; left &= left - 1) {
          int row = Bits.lowest(word, left);
          WideDecimal.Outcome outcome = column.expression.evaluate(columns, row, value);
          if (outcome != WideDecimal.Outcome.NULL) {
            valid[word] |= Long.lowestOneBit(left);
            into.longs()[row] = outcome == WideDecimal.Outcome.FAILED ? FAILED : keep(row);
          }
        }
        into.valid()[word] = valid[word];
      }
    }

    /** Those of the last batch. A row that was not wanted is null. */
    public Vector values() {
      return new FlatVector(
          ValueType.INT128,
          rows,
          lows,
          outgrewLongs ? highs : null,
          Bits.allSet(valid, rows) ? null : valid);
    }

    /** Returns what the kernel gets. */
    private long keep(int row) {
      lows[row] = value.low();
      highs[row] = value.high();
      boolean fits = highs[row] == lows[row] >> (Long.SIZE - 1);
      outgrewLongs |= !fits;
      return column.isOutput ? 0 : fits ? lows[row] : FAILED;
    }
  }
}
