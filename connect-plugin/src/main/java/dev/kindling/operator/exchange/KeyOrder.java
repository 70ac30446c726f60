package dev.kindling.operator.exchange;

import dev.kindling.bridge.RowWriter;
import dev.kindling.bridge.ValueTypes;
import dev.kindling.kernels.sort.RowSorter;
import dev.kindling.kernels.sort.SortField;
import dev.kindling.kernels.sort.SortKeys;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.spark.Scala;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.codegen.LazilyGeneratedOrdering;
import org.apache.spark.sql.types.DataType;
import scala.collection.Iterator;

/** The order of a range partitioning, over batches of its keys. */
sealed interface KeyOrder extends Serializable {
  static KeyOrder of(List<SortOrder> terms) {
    List<DataType> types = terms.stream().map(SortOrder::dataType).toList();
    List<SortField> fields = new ArrayList<>();
    List<SortOrder> bound = new ArrayList<>();
    for (SortOrder term : terms) {
      int column = fields.size();
      fields.add(
          new SortField(column, term.isAscending(), term.nullOrdering() instanceof NullsFirst$));
      bound.add(
          new SortOrder(
              new BoundReference(column, term.dataType(), true),
              term.direction(),
              term.nullOrdering(),
              Scala.seq(List.of())));
    }
    return types.stream().allMatch(ValueTypes::ordersAsBytes)
        ? new OnVectors(types.stream().map(ValueTypes::of).toList(), fields)
        : new OnRows(types, new LazilyGeneratedOrdering(Scala.seq(bound)));
  }

  List<ValueType> types();

  /** The rows in order; the sort is stable. */
  int[] sort(Batch keys);

  /** Compares two rows of one batch. */
  IntBinaryOperator comparator(Batch keys);

  /** Counts, for each key, the ascending bounds that are below it. */
  PartitionFunction search(Batch bounds);

  /** For atomic keys in a binary collation. */
  record OnVectors(List<ValueType> types, List<SortField> fields) implements KeyOrder {
    @Override
    public int[] sort(Batch keys) {
      return keys.size() == 0 ? new int[0] : RowSorter.sort(keys, fields);
    }

    @Override
    public IntBinaryOperator comparator(Batch keys) {
      SortKeys rows = new SortKeys(keys, fields);
      return (left, right) -> rows.compare(left, rows, right);
    }

    @Override
    public PartitionFunction search(Batch bounds) {
      SortKeys limits = new SortKeys(bounds, fields);
      int count = bounds.size();
      // Padded to a power of two, so that every search takes the same steps.
      long[] limitPrefixes = new long[2 * Integer.highestOneBit(count)];
      limits.prefixes(limitPrefixes);
      Arrays.fill(limitPrefixes, count, limitPrefixes.length, Long.MAX_VALUE);
      long[] prefixes = new long[Batch.MAX_ROWS];
      return (batch, partitions) -> {
        int rows = batch.size();
        SortKeys keys = new SortKeys(batch, fields);
        keys.prefixes(prefixes);
        countBelow(limitPrefixes, prefixes, rows, partitions);
        for (int row = 0; row < rows; row++) {
          int low = partitions[row];
          if (limitPrefixes[low] == prefixes[row]) {
            for (int high = count; low < high; ) {
              int middle = (low + high) >>> 1;
              if (limitPrefixes[middle] == prefixes[row] && keys.compare(row, limits, middle) > 0) {
                low = middle + 1;
              } else {
                high = middle;
              }
            }
            partitions[row] = low;
          }
        }
      };
    }

    /** A binary search for all rows at once, a level at a time, and without a branch. */
    private static void countBelow(long[] limits, long[] values, int rows, int[] counts) {
      Arrays.fill(counts, 0, rows, 0);
      for (int step = limits.length / 2; step > 0; step /= 2) {
        for (int row = 0; row < rows; row++) {
          long limit = limits[counts[row] + step - 1];
          long difference = limit - values[row];
          // The sign of the difference, corrected where it has overflowed.
          long below = difference ^ ((limit ^ values[row]) & (difference ^ limit));
          counts[row] += step & (int) (below >> 63);
        }
      }
    }
  }

  /** For nested keys and other collations, which Spark's code compares. */
  record OnRows(List<DataType> dataTypes, LazilyGeneratedOrdering ordering) implements KeyOrder {
    @Override
    public List<ValueType> types() {
      return dataTypes.stream().map(ValueTypes::of).toList();
    }

    @Override
    public int[] sort(Batch keys) {
      return IntStream.range(0, keys.size())
          .boxed()
          .sorted(comparator(keys)::applyAsInt)
          .mapToInt(Integer::intValue)
          .toArray();
    }

    @Override
    public IntBinaryOperator comparator(Batch keys) {
      InternalRow[] rows = rows(keys);
      return (left, right) -> ordering.compare(rows[left], rows[right]);
    }

    @Override
    public PartitionFunction search(Batch bounds) {
      InternalRow[] limits = rows(bounds);
      RowWriter writer = new RowWriter(dataTypes);
      return (keys, partitions) -> {
        writer.start(keys);
        for (int row = 0; row < keys.size(); row++) {
          int found = Arrays.binarySearch(limits, writer.row(row), ordering);
          partitions[row] = found < 0 ? ~found : found;
        }
      };
    }

    private InternalRow[] rows(Batch keys) {
      InternalRow[] rows = new InternalRow[keys.size()];
      Iterator<InternalRow> source = RowWriter.rows(BatchIterator.over(keys), dataTypes);
      Arrays.setAll(rows, _ -> source.next().copy());
      return rows;
    }
  }
}
