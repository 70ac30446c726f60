package dev.kindling.columns;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.data.Column;
import java.util.stream.IntStream;

/** The rows of one block that go on, shared by all vectors of an operator's output. */
public final class Selection {
  private static final int[] ALL = IntStream.range(0, Block.ROWS).toArray();

  private final int[] listed = new int[Block.ROWS];
  int[] rows = ALL;
  int from;
  int blockRows;
  private int count;

  /** Selects from the block of {@code blockRows} rows that starts at {@code from} in its batch. */
  public void set(int from, int blockRows, long[] selected) {
    this.from = from;
    this.blockRows = blockRows;
    count = Bits.count(selected);
    rows = isWhole() ? ALL : listed;
    if (!isWhole()) {
      Bits.list(selected, listed);
    }
  }

  public int count() {
    return count;
  }

  boolean isWhole() {
    return count == blockRows;
  }

  /** With fewer than one row in eight selected, it is cheaper to read those alone. */
  boolean isSparse() {
    return count < blockRows / 8;
  }

  /** Moves a block's selected rows to its start. */
  void compact(Column block) {
    if (!isWhole()) {
      Blocks.gather(block, rows, count, block);
    }
  }

  /** The position in the batch of a selected row. */
  int inBatch(int row) {
    return from + rows[row];
  }
}
