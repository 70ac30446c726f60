package dev.kindling.source.parquet;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.Option;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;
import scala.collection.immutable.Map;
import scala.collection.immutable.Seq;

/**
 * Delta Lake's format in all that a planned scan asks of it, with Kindling's reader in place of
 * Spark's. Delta's own code still maps the columns and reads the deletion vectors.
 */
final class KindlingDeltaFormat extends ParquetFileFormat {
  private static final long serialVersionUID = 1;

  private final DeltaLake delta;
  private final KindlingParquetFormat parquet;

  KindlingDeltaFormat(DeltaLake delta, KindlingParquetFormat parquet) {
    this.delta = delta;
    this.parquet = parquet;
  }

  @Override
  public Function1<PartitionedFile, Iterator<InternalRow>> buildReaderWithPartitionValues(
      SparkSession session,
      StructType stored,
      StructType partitions,
      StructType required,
      Seq<Filter> filters,
      Map<String, String> options,
      Configuration hadoop) {
    SQLConf conf = session.sessionState().conf();
    List<String> names = List.of(required.fieldNames());
    String indexName = ParquetFileFormat.ROW_INDEX_TEMPORARY_COLUMN_NAME();
    boolean marks = names.contains(DeltaLake.IS_DELETED);
    if (names.contains(DeltaLake.COUNTED_INDEX)
        || (marks && !(names.contains(indexName) && delta.usesRowIndex(conf)))) {
      return delta
          .format()
          .buildReaderWithPartitionValues(
              session, stored, partitions, required, filters, options, hadoop);
    }
    var reader =
        parquet.buildReaderWithPartitionValues(
            session,
            delta.physical(stored),
            delta.physical(partitions),
            delta.physical(required),
            delta.physical(filters),
            options,
            hadoop);
    if (!marks) {
      return reader;
    }
    Option<Object> isDeleted = delta.column(required, DeltaLake.IS_DELETED);
    Option<Object> rowIndex = delta.column(required, indexName);
    boolean offHeap = conf.offHeapColumnVectorEnabled();
    var settings = HadoopBroadcasts.of(session, hadoop);
    return (KindlingParquetFormat.Reader)
        file ->
            new MarkedBatches(
                    reader.apply(file),
                    batches ->
                        delta.markDeleted(
                            file, batches, isDeleted, rowIndex, offHeap, settings.value()))
                .asRows();
  }

  @Override
  public Option<Seq<String>> vectorTypes(StructType required, StructType partitions, SQLConf conf) {
    return parquet.vectorTypes(required, partitions, conf);
  }

  @Override
  public boolean isSplitable(SparkSession session, Map<String, String> options, Path path) {
    return delta.format().isSplitable(session, options, path);
  }

  @Override
  public Map<String, Function1<PartitionedFile, Object>> fileConstantMetadataExtractors() {
    return delta.format().fileConstantMetadataExtractors();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return delta
        .format()
        .equals(other instanceof KindlingDeltaFormat it ? it.delta.format() : other);
  }

  @Override
  public int hashCode() {
    return delta.format().hashCode();
  }

  /** Delta's iterator would hide from Spark that the file can be closed before its end. */
  private static final class MarkedBatches extends AbstractIterator<Object> implements Closeable {
    private final Iterator<InternalRow> file;
    private final Iterator<?> marked;

    MarkedBatches(Iterator<InternalRow> file, UnaryOperator<Iterator<InternalRow>> mark) {
      this.file = file;
      boolean ready = false;
      try {
        marked = mark.apply(file);
        ready = true;
      } finally {
        if (!ready) {
          Utils.closeQuietly(this);
        }
      }
    }

    /** Spark passes batches through an iterator that is declared to hold rows. */
    @SuppressWarnings("unchecked")
    Iterator<InternalRow> asRows() {
      return (Iterator<InternalRow>) (Iterator<?>) this;
    }

    @Override
    public boolean hasNext() {
      return marked.hasNext();
    }

    @Override
    public Object next() {
      return marked.next();
    }

    @Override
    public void close() throws IOException {
      if (file instanceof Closeable open) {
        open.close();
      }
    }
  }
}
