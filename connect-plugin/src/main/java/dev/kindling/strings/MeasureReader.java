package dev.kindling.strings;

import dev.kindling.columns.Blocks;
import dev.kindling.columns.Dictionaries;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.data.Lane;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Fills a kernel's column with a {@link Measure}, for one task. */
public final class MeasureReader {
  private final Measure measure;
  private final @Nullable Memo memo;
  private final Column scratch = new Column(Lane.INT);

  public MeasureReader(Measure measure) {
    this.measure = measure;
    memo =
        measure instanceof Measure.Single(Text text, Probe probe)
            ? new Memo(text, probe::of)
            : null;
  }

  /** Whether it would look at each row's string, and so gains from being asked for fewer. */
  public boolean isRowByRow(ColumnarBatch batch) {
    return !(measure instanceof Measure.Single(Text text, Probe _)
        && Dictionaries.isDirect(batch.column(text.column())));
  }

  /** A row that is not wanted may get any value. */
  public void read(ColumnarBatch batch, int from, int rows, long[] wanted, Column into) {
    if (memo == null) {
      compare((Measure.Pair) measure, batch, from, rows, wanted, into);
    } else if (into.lane() == Lane.INT) {
      memo.read(batch, from, rows, wanted, into);
    } else {
      memo.read(batch, from, rows, wanted, scratch);
      System.arraycopy(scratch.valid(), 0, into.valid(), 0, Block.WORDS);
      pack(scratch.ints(), into.bits());
    }
  }

  private void compare(
      Measure.Pair pair, ColumnarBatch batch, int from, int rows, long[] wanted, Column into) {
    ColumnVector left = batch.column(pair.left().column());
    ColumnVector right = batch.column(pair.right().column());
    long[] valid = into.valid();
    Blocks.readValidity(left, from, rows, valid);
    Blocks.readValidity(right, from, rows, scratch.valid());
    for (int word = 0; word < Block.WORDS; word++) {
      valid[word] &= scratch.valid()[word];
      long holds = 0;
      for (long rest = wanted[word] & valid[word]; rest != 0; rest &= rest - 1) {
        int row = from + Bits.lowest(word, rest);
        if (pair.relation().holds(pair.left().at(left, row), pair.right().at(right, row))) {
          holds |= Long.lowestOneBit(rest);
        }
      }
      into.bits()[word] = holds;
    }
  }

  private static void pack(int[] values, long[] bits) {
    for (int word = 0; word < Block.WORDS; word++) {
      long packed = 0;
      for (int bit = 0; bit < Long.SIZE; bit++) {
        packed |= (values[word * Long.SIZE + bit] & 1L) << bit;
      }
      bits[word] = packed;
    }
  }
}
