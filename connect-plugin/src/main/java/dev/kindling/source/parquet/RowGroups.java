package dev.kindling.source.parquet;

import dev.kindling.bridge.CatalystValues;
import dev.kindling.bridge.ValueTypes;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.kernels.vector.VectorBuilder;
import java.io.Closeable;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopCodecs;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Kindling's reader of a split. A batch ends where a page of any of its flat columns ends. So their
 * strings are never copied, and it holds no more bytes than one page of each.
 */
final class RowGroups implements Closeable {
  private final List<RequestedColumns.Stored> stored;
  private final PageVector.Recovery recovery;
  private final ReadBuffers buffers = new ReadBuffers();
  private final ParquetFileReader file;
  private final ColumnSource[] readers;
  private final int rowIndexColumn;

  /** The one value of a partition column or a missing one; null for a column of the file. */
  private final @Nullable Vector[] constants;

  private RowRanges wanted = new RowRanges();
  private int range;
  private long row;
  private long rowsBeforeGroup;
  private long leftInSplit;
  private long leftInGroup;

  RowGroups(Split split, RequestedColumns projection, PageVector.Recovery recovery)
      throws IOException {
    stored = projection.stored();
    this.recovery = recovery;
    constants = constants(split, stored);
    Codecs codecs = new Codecs(HadoopCodecs.newFactory(split.scan().hadoop(), 0));
    readers = stored.stream().map(column -> reader(column, codecs)).toArray(ColumnSource[]::new);
    rowIndexColumn = projection.rowIndex();
    file = split.pages(buffers, codecs);
    file.setRequestedSchema(projection.requested());
    leftInSplit = file.getFilteredRecordCount();
  }

  boolean isBetweenGroups() {
    return leftInGroup == 0;
  }

  /** The next batch of at most so many rows, or null after the last. */
  @Nullable Batch next(int most) throws IOException {
    if (leftInGroup == 0 && !nextGroup()) {
      return null;
    }
    if (row == wanted.end(range)) {
      row = wanted.start(++range);
    }
    long fit = Math.min(Math.min(most, Batch.MAX_ROWS), wanted.end(range) - row);
    for (ColumnSource reader : readers) {
      fit = Math.min(fit, reader.seek(row));
    }
    int rows = (int) fit;
    Vector[] vectors = new Vector[constants.length];
    for (int i = 0; i < readers.length; i++) {
      int column = stored.get(i).ordinal();
      vectors[column] = readers[i].vector(row, rows, column, recovery);
    }
    for (int column = 0; column < vectors.length; column++) {
      Vector value = constants[column];
      if (value != null) {
        vectors[column] = DictionaryVector.constant(value, rows);
      }
    }
    if (rowIndexColumn >= 0) {
      vectors[rowIndexColumn] = rowIndexes(rowsBeforeGroup + row, rows);
    }
    row += rows;
    leftInGroup -= rows;
    leftInSplit -= rows;
    return new Batch(rows, vectors);
  }

  /**
   * Decodes the columns in which a value that nobody reads would still make Spark's reader fail.
   */
  void checkOverflows(Batch batch) {
    for (RequestedColumns.Stored column : stored) {
      if (column.mayOverflow()) {
        batch.column(column.ordinal()).load();
      }
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private boolean nextGroup() throws IOException {
    for (ColumnSource reader : readers) {
      reader.startGroup(null);
    }
    buffers.recycle();
    if (leftInSplit <= 0) {
      return false;
    }
    PageReadStore group = file.readNextFilteredRowGroup();
    Declined.unless(group != null && group.getRowCount() > 0);
    leftInGroup = group.getRowCount();
    wanted = RowRanges.of(group);
    range = 0;
    row = wanted.start(0);
    rowsBeforeGroup = rowIndexColumn < 0 ? 0 : group.getRowIndexOffset().orElseThrow();
    for (ColumnSource reader : readers) {
      reader.startGroup(group);
    }
    return true;
  }

  private static Vector rowIndexes(long first, int rows) {
    long[] indexes = new long[rows];
    for (int i = 0; i < rows; i++) {
      indexes[i] = first + i;
    }
    return new FlatVector(ValueType.LONG, rows, indexes, null);
  }

  private static ColumnSource reader(RequestedColumns.Stored column, Codecs codecs) {
    return column.field() instanceof Field.Leaf flat
        ? new ColumnReader(flat, codecs)
        : new NestedReader((Field.Group) column.field(), column.leaves(), codecs);
  }

  private static @Nullable Vector[] constants(Split split, List<RequestedColumns.Stored> stored) {
    List<DataType> types = split.scan().types();
    int required = split.scan().required().size();
    BitSet inFile = new BitSet();
    stored.forEach(column -> inFile.set(column.ordinal()));
    @Nullable Vector[] constants = new Vector[types.size()];
    for (int i = inFile.nextClearBit(0); i < constants.length; i = inFile.nextClearBit(i + 1)) {
      DataType type = types.get(i);
      InternalRow partition = split.file().partitionValues();
      boolean isNull = i < required || partition.isNullAt(i - required);
      VectorBuilder value = new VectorBuilder(ValueTypes.of(type));
      CatalystValues.append(value, isNull ? null : partition.get(i - required, type), type);
      constants[i] = value.build();
    }
    return constants;
  }
}
