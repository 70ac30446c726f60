package dev.kindling.operator.generate;

import dev.kindling.bridge.ArrayLayout;
import dev.kindling.bridge.ColumnType;
import dev.kindling.exec.Tasks;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives a row for each element of the input's last column, after the other columns. Those are
 * selected and not copied, and strings and nested elements stay where they are in their arrays.
 *
 * @param type of an array or a map
 * @param outer whether a collection that is empty or null gives a row of nulls
 * @param numbered whether an element's position comes before it
 * @param inlined whether the elements are structs, whose fields are the columns
 */
record Unnest(ColumnType type, boolean outer, boolean numbered, boolean inlined)
    implements Tasks.Stage {

  @Override
  public BatchIterator open(BatchIterator input) {
    return new Elements(input);
  }

  private final class Elements implements BatchIterator {
    private final BatchIterator input;
    private Batch batch = new Batch(0);

    // The next element to hand on.
    private int row;
    private int index;

    // For each row of the output: the row of the input, and the position in its collection.
    private int[] rows = {};
    private int[] indexes = {};

    Elements(BatchIterator input) {
      this.input = input;
    }

    @Override
    public @Nullable Batch next() {
      while (true) {
        if (row == batch.size()) {
          Batch next = input.next();
          if (next == null) {
            return null;
          }
          batch = next;
          row = 0;
        }
        BytesVector collections = batch.column(batch.width() - 1).bytes();
        int count = list(collections);
        if (count > 0) {
          return batch
              .columns(0, batch.width() - 1)
              .select(new Selection(rows, count))
              .concat(generated(collections, count));
        }
      }
    }

    /** Lists the next elements, as many as make a batch, and returns their number. */
    private int list(BytesVector collections) {
      if (rows.length == 0) {
        rows = new int[Batch.MAX_ROWS];
        indexes = new int[Batch.MAX_ROWS];
      }
      int count = 0;
      while (row < batch.size() && count < Batch.MAX_ROWS) {
        int size =
            collections.isNull(row)
                ? 0
                : ArrayLayout.count(collections.data(), arrayAt(collections, row, 0));
        if (size == 0 && outer) {
          rows[count] = row;
          indexes[count++] = NestedBytes.NO_ELEMENT;
        }
        for (; index < size && count < Batch.MAX_ROWS; count++) {
          rows[count] = row;
          indexes[count] = index++;
        }
        if (index == size) {
          row++;
          index = 0;
        }
      }
      return count;
    }

    private Batch generated(BytesVector collections, int count) {
      List<Vector> columns = new ArrayList<>();
      if (numbered) {
        columns.add(positions(count));
      }
      for (int part = 0; part < type.children().size(); part++) {
        ColumnType element = type.children().get(part);
        int[] arrays = new int[count];
        for (int i = 0; i < count; i++) {
          arrays[i] =
              indexes[i] == NestedBytes.NO_ELEMENT ? 0 : arrayAt(collections, rows[i], part);
        }
        Vector elements = NestedBytes.elements(collections.data(), arrays, indexes, element);
        if (inlined) {
          columns.addAll(NestedBytes.fields(elements.bytes(), element));
        } else {
          columns.add(elements);
        }
      }
      return new Batch(count, columns.toArray(Vector[]::new));
    }

    private Vector positions(int count) {
      long[] values = new long[count];
      long[] valid = new long[Bits.words(count)];
      for (int i = 0; i < count; i++) {
        values[i] = indexes[i];
        Bits.set(valid, i, indexes[i] != NestedBytes.NO_ELEMENT);
      }
      return new FlatVector(ValueType.INT, count, values, Bits.allSet(valid, count) ? null : valid);
    }

    /** A map is the length of its array of keys, that array, and the array of its values. */
    private int arrayAt(BytesVector collections, int at, int part) {
      int start = collections.starts()[at];
      if (type.kind() == ColumnType.Kind.ARRAY) {
        return start;
      }
      int keys = start + Long.BYTES;
      return part == 0
          ? keys
          : keys + (int) ArrayLayout.read(collections.data(), start, Long.BYTES);
    }
  }
}
