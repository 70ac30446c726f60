package dev.kindling.aggregate;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.data.Lane;
import java.util.Arrays;

/**
 * A block's live values in an array that a plain loop can reduce. C2 vectorises such loops by
 * itself, so they need no warming and are never slower than scalar code.
 */
final class Dense {
  /** Below this, copying the live rows costs less than overwriting the dead ones. */
  private static final int FEW = Block.ROWS / 2;

  private final int[] scratchInts = new int[Block.ROWS];
  private final long[] scratchLongs = new long[Block.ROWS];
  private final int[] listed = new int[FEW];
  private final long[] listedFor = new long[Block.WORDS];

  /** How much of the array, from its start, a loop has to read. */
  static int length(int count) {
    return count < FEW ? count : Block.ROWS;
  }

  /** The live values in their order, perhaps with the neutral value between them. */
  int[] ints(int[] values, long[] live, int count, int neutral) {
    if (count == Block.ROWS) {
      return values;
    }
    int[] rows = list(live, count);
    int[] dense = scratchInts;
    if (count < FEW) {
      for (int i = 0; i < count; i++) {
        dense[i] = values[rows[i]];
      }
    } else {
      System.arraycopy(values, 0, dense, 0, Block.ROWS);
      for (int i = 0; i < Block.ROWS - count; i++) {
        dense[rows[i]] = neutral;
      }
    }
    return dense;
  }

  long[] longs(long[] values, long[] live, int count, long neutral) {
    if (count == Block.ROWS) {
      return values;
    }
    int[] rows = list(live, count);
    long[] dense = scratchLongs;
    if (count < FEW) {
      for (int i = 0; i < count; i++) {
        dense[i] = values[rows[i]];
      }
    } else {
      System.arraycopy(values, 0, dense, 0, Block.ROWS);
      for (int i = 0; i < Block.ROWS - count; i++) {
        dense[rows[i]] = neutral;
      }
    }
    return dense;
  }

  /** A block of ints or longs as longs, each in its row. */
  long[] asLongs(Column values) {
    if (values.lane() == Lane.LONG) {
      return values.longs();
    }
    int[] ints = values.ints();
    for (int row = 0; row < Block.ROWS; row++) {
      scratchLongs[row] = ints[row];
    }
    return scratchLongs;
  }

  /** The live rows if they are few, and else the dead. Outputs often have the same nulls. */
  private int[] list(long[] live, int count) {
    if (!Arrays.equals(live, listedFor)) {
      System.arraycopy(live, 0, listedFor, 0, Block.WORDS);
      long flip = count < FEW ? 0 : -1L;
      for (int word = 0, next = 0; word < Block.WORDS; word++) {
        for (long left = live[word] ^ flip; left != 0; left &= left - 1) {
          listed[next++] = Bits.lowest(word, left);
        }
      }
    }
    return listed;
  }
}
