package dev.kindling.operator.aggregate;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import java.util.Arrays;

/**
 * The values of some rows in an array that a plain loop can reduce. C2 vectorises such loops by
 * itself, so they need no warming and are never slower than scalar code.
 */
final class DenseValues {
  /** Below this, copying the wanted rows costs less than overwriting the others. */
  private static final int FEW = Block.ROWS / 2;

  private final int[] scratchInts = new int[Block.ROWS];
  private final long[] scratchLongs = new long[Block.ROWS];
  private final int[] listed = new int[FEW];
  private final long[] listedFor = new long[Block.WORDS];

  /** How much of the array, from its start, a loop has to read. */
  static int length(GroupedRows rows) {
    return rows.count < FEW ? rows.count : Block.ROWS;
  }

  /** The rows' values in their order, perhaps with the neutral value between them. */
  int[] ints(int[] values, GroupedRows rows, int neutral) {
    int count = rows.count;
    if (count == Block.ROWS) {
      return values;
    }
    int[] list = list(rows);
    int[] dense = scratchInts;
    if (count < FEW) {
      for (int i = 0; i < count; i++) {
        dense[i] = values[list[i]];
      }
    } else {
      System.arraycopy(values, 0, dense, 0, rows.size);
      for (int i = 0; i < Block.ROWS - count; i++) {
        dense[list[i]] = neutral;
      }
    }
    return dense;
  }

  long[] longs(long[] values, GroupedRows rows, long neutral) {
    int count = rows.count;
    if (count == Block.ROWS) {
      return values;
    }
    int[] list = list(rows);
    long[] dense = scratchLongs;
    if (count < FEW) {
      for (int i = 0; i < count; i++) {
        dense[i] = values[list[i]];
      }
    } else {
      System.arraycopy(values, 0, dense, 0, rows.size);
      for (int i = 0; i < Block.ROWS - count; i++) {
        dense[list[i]] = neutral;
      }
    }
    return dense;
  }

  /** The rows if they are few, and else the others. Arguments often have the same nulls. */
  private int[] list(GroupedRows rows) {
    if (!Arrays.equals(rows.bits, listedFor)) {
      System.arraycopy(rows.bits, 0, listedFor, 0, Block.WORDS);
      long flip = rows.count < FEW ? 0 : -1L;
      for (int word = 0, next = 0; word < Block.WORDS; word++) {
        for (long left = rows.bits[word] ^ flip; left != 0; left &= left - 1) {
          listed[next++] = Bits.lowest(word, left);
        }
      }
    }
    return listed;
  }
}
