package dev.kindling.source.text;

import dev.kindling.bridge.ColumnarBatches;
import dev.kindling.bridge.RowReader;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.Rethrow;
import dev.kindling.kernels.vector.Vector;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;
import scala.collection.immutable.Map;

/**
 * The batches of one split, with its partition values. The rows before an error come first, for a
 * LIMIT or {@code ignoreCorruptFiles}. Spark's scan closes it, at the latest when the task ends.
 */
final class TextBatches extends AbstractIterator<ColumnarBatch> implements Closeable {
  /** A LIMIT above a selective filter may be waiting, so a batch does not wait to be full. */
  private static final int MAX_RECORDS = 8 * Batch.MAX_ROWS;

  /** What the driver tells the tasks of one scan. */
  interface Opener extends Serializable {
    RecordSource open(PartitionedFile file) throws IOException;
  }

  private interface Reader
      extends Function1<PartitionedFile, Iterator<InternalRow>>, Serializable {}

  private final Opener opener;
  private final PartitionedFile file;
  private final RowReader rows;
  private final Batch partitionValues;
  private final Iterator<ColumnarBatch> batches;
  private @Nullable RecordSource source;
  private boolean ended;
  private @Nullable Throwable error;

  private TextBatches(
      Opener opener, PartitionedFile file, StructType required, StructType partitions) {
    this.opener = opener;
    this.file = file;
    rows = new RowReader(types(required));
    RowReader constants = new RowReader(types(partitions));
    constants.append(file.partitionValues());
    partitionValues = constants.build();
    StructType all = required;
    for (StructField field : partitions.fields()) {
      all = all.add(field);
    }
    batches = ColumnarBatches.toSpark(this::read, types(all));
  }

  /** A copy of a scan decides anew whether it gives batches, by the settings of that time. */
  static boolean areWanted(Map<String, String> options) {
    return options.get(FileFormat.OPTION_RETURNING_BATCH()).contains("true");
  }

  /** Spark passes batches through an iterator that is declared to hold rows. */
  @SuppressWarnings("unchecked")
  static Function1<PartitionedFile, Iterator<InternalRow>> reader(
      Opener opener, StructType required, StructType partitions) {
    return (Reader)
        file ->
            (Iterator<InternalRow>)
                (Iterator<?>) new TextBatches(opener, file, required, partitions);
  }

  @Override
  public boolean hasNext() {
    return batches.hasNext();
  }

  @Override
  public ColumnarBatch next() {
    return batches.next();
  }

  @Override
  public void close() throws IOException {
    ended = true;
    try (var _ = source) {
      source = null;
    }
  }

  private @Nullable Batch read() {
    rows.clear();
    try {
      while (!ended && rows.size() == 0) {
        fill();
      }
    } catch (Exception | AssertionError e) {
      // Spark's filters of JSON fail an assertion on a repeated member.
      error = e;
      ended = true;
    }
    if (rows.size() == 0) {
      if (error != null) {
        throw Rethrow.unchecked(error);
      }
      return null;
    }
    Vector[] constants = new Vector[partitionValues.width()];
    Arrays.setAll(
        constants, i -> DictionaryVector.constant(partitionValues.column(i).load(), rows.size()));
    return rows.build().concat(new Batch(rows.size(), constants));
  }

  private void fill() throws IOException {
    if (source == null) {
      source = opener.open(file);
    }
    RecordSource records = source;
    for (int step = 0; step < MAX_RECORDS && !rows.isFull(); step++) {
      if (!records.advance(rows)) {
        close();
        return;
      }
    }
  }

  private static List<DataType> types(StructType schema) {
    return Arrays.stream(schema.fields()).map(StructField::dataType).toList();
  }
}
