package dev.kindling.strings;

import dev.kindling.columns.Blocks;
import dev.kindling.columns.Dictionaries;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.data.Lane;
import java.util.Arrays;
import java.util.function.ToIntFunction;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** A function from a column's strings to ints that are not negative, run once per distinct one. */
public final class Memo {
  private static final int UNKNOWN = -1;

  private final Text text;
  private final ToIntFunction<UTF8String> function;
  private final Column ids = new Column(Lane.INT);
  private int[] known = {};
  private int used;
  private @Nullable Object dictionary;

  public Memo(Text text, ToIntFunction<UTF8String> function) {
    this.text = text;
    this.function = function;
  }

  /** Fills an INT column. A row that is not wanted may get any value. */
  public void read(ColumnarBatch batch, int from, int rows, long[] wanted, Column into) {
    ColumnVector vector = batch.column(text.column());
    Object current = Dictionaries.readIds(vector, from, rows, ids);
    if (current == null) {
      Blocks.readValidity(vector, from, rows, into.valid());
      evaluateEach(vector, from, wanted, into);
      return;
    }
    System.arraycopy(ids.valid(), 0, into.valid(), 0, Block.WORDS);
    prepare(current, rows);
    if (!lookUp(rows, into.ints())) {
      evaluateUnknown(vector, from, wanted, into);
    }
  }

  private void evaluateEach(ColumnVector vector, int from, long[] wanted, Column into) {
    int[] results = into.ints();
    for (int word = 0; word < Block.WORDS; word++) {
      for (long left = wanted[word] & into.valid()[word]; left != 0; left &= left - 1) {
        int row = Bits.lowest(word, left);
        results[row] = function.applyAsInt(text.at(vector, from + row));
      }
    }
  }

  @SuppressWarnings("ReferenceEquality") // That is the dictionary's identity.
  private void prepare(Object current, int rows) {
    if (current != dictionary) {
      Arrays.fill(known, 0, used, UNKNOWN);
      dictionary = current;
      used = 0;
    }
    int[] numbers = ids.ints();
    int bound = 0;
    for (int row = 0; row < rows; row++) {
      bound |= numbers[row];
    }
    used = Math.max(used, bound + 1);
    if (used > known.length) {
      int length = known.length;
      known = Arrays.copyOf(known, used);
      Arrays.fill(known, length, used, UNKNOWN);
    }
  }

  /** Returns whether all were known. */
  private boolean lookUp(int rows, int[] results) {
    int[] numbers = ids.ints();
    int[] table = known;
    int all = 0;
    for (int row = 0; row < rows; row++) {
      int result = table[numbers[row]];
      results[row] = result;
      all |= result;
    }
    return all != UNKNOWN;
  }

  private void evaluateUnknown(ColumnVector vector, int from, long[] wanted, Column into) {
    int[] results = into.ints();
    int[] numbers = ids.ints();
    for (int word = 0; word < Block.WORDS; word++) {
      for (long left = wanted[word] & into.valid()[word]; left != 0; left &= left - 1) {
        int row = Bits.lowest(word, left);
        if (known[numbers[row]] == UNKNOWN) {
          known[numbers[row]] = function.applyAsInt(text.at(vector, from + row));
        }
        results[row] = known[numbers[row]];
      }
    }
  }
}
