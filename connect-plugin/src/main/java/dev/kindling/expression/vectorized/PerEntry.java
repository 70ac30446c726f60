package dev.kindling.expression.vectorized;

import dev.kindling.kernels.Evaluator;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.kernels.vector.VectorBuilder;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * An expression of one column. Where that is a dictionary, it is evaluated once for each entry that
 * occurs. Dates are few, so they are taken for the ids of a dictionary of days.
 *
 * @param body reads a batch that has only this column
 */
record PerEntry(int column, boolean ofDates, VectorExpression body, ValueType type)
    implements VectorExpression {
  /** From 1970 to 2059. */
  private static final FlatVector DAYS =
      new FlatVector(ValueType.INT, 1 << 15, LongStream.range(0, 1 << 15).toArray(), null);

  /** Remembering the results for a larger dictionary would cost more than it saves. */
  private static final int MAX_ENTRIES = 1 << 17;

  /** Whoever reads a dictionary works once for each of its entries, each time that it grows. */
  private static final int MAX_SHARED = 4 * Batch.MAX_ROWS;

  @Override
  public Evaluator open() {
    Evaluator evaluator = body.open();
    return new Evaluator() {
      private @Nullable Memo memo;

      @Override
      @SuppressWarnings("ReferenceEquality") // That is the dictionary's identity.
      public Vector evaluate(Batch rows) {
        Vector input = rows.column(column).load();
        if (ofDates && input instanceof FlatVector dates) {
          input = asDays(dates);
        }
        if (!(input instanceof DictionaryVector ids) || ids.entries().size() > MAX_ENTRIES) {
          return evaluator.evaluate(new Batch(rows.size(), input));
        }
        Memo known =
            memo == null || memo.dictionary != ids.entries() || memo.isFull()
                ? new Memo(ids.entries(), type)
                : memo;
        // A failure leaves it half filled.
        memo = null;
        Vector results = known.lookUp(ids, evaluator);
        memo = known;
        return results;
      }
    };
  }

  /** The same vector, if it has a date that {@link #DAYS} lacks. */
  private static Vector asDays(FlatVector dates) {
    int[] ids = new int[dates.size()];
    int all = 0;
    for (int row = 0; row < ids.length; row++) {
      ids[row] = dates.isNull(row) ? 0 : (int) dates.values()[row];
      all |= ids[row];
    }
    return all < 0 || all >= DAYS.size()
        ? dates
        : new DictionaryVector(DAYS, ids.length, ids, dates.validity());
  }

  /** The results for the entries of one dictionary that have occurred so far. */
  private static final class Memo {
    private final Vector dictionary;

    /** By id, and last for a null: the position in {@link #results} plus one, or 0. */
    private final int[] places;

    private final VectorBuilder results;
    private Vector built;

    Memo(Vector dictionary, ValueType type) {
      this.dictionary = dictionary;
      places = new int[dictionary.size() + 1];
      results = new VectorBuilder(type);
      built = results.build();
    }

    boolean isFull() {
      return results.stringBytes() > FunctionCall.MAX_BYTES;
    }

    Vector lookUp(DictionaryVector input, Evaluator evaluator) {
      int rows = input.size();
      int[] positions = new int[rows];
      int[] unknown = new int[rows];
      int missing = 0;
      for (int row = 0; row < rows; row++) {
        int id = input.isNull(row) ? places.length - 1 : input.ids()[row];
        if (places[id] == 0) {
          unknown[missing++] = row;
          places[id] = results.size() + missing;
        }
        positions[row] = places[id] - 1;
      }
      if (missing > 0) {
        Vector arguments = input.gather(new Selection(unknown, missing));
        Vector values = evaluator.evaluate(new Batch(missing, arguments));
        FunctionCall.checkSize(new Batch(missing, values).stringBytes(0, missing));
        results.append(values.type() == ValueType.BYTES ? values.bytes() : values);
        built = results.build();
      }
      Selection selection = new Selection(positions, rows);
      return built.size() > MAX_SHARED
          ? built.gather(selection)
          : new DictionaryVector(built, rows, positions, selection.gatherBits(built.validity()));
    }
  }
}
