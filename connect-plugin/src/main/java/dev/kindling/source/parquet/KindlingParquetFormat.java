package dev.kindling.source.parquet;

import dev.kindling.spark.Differences;
import dev.kindling.spark.Scala;
import java.io.Serializable;
import java.util.Collections;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.Option;
import scala.collection.Iterator;
import scala.collection.immutable.Map;
import scala.collection.immutable.Seq;

/** Spark's Parquet format in all but its reader of batches. */
final class KindlingParquetFormat extends ParquetFileFormat {
  private static final long serialVersionUID = 1;

  interface Reader extends Function1<PartitionedFile, Iterator<InternalRow>>, Serializable {}

  private final boolean readsNested;

  /**
   * @param readsNested false if Spark's generated code reads the batches, since it takes nested
   *     values faster from Spark's own vectors
   */
  KindlingParquetFormat(boolean readsNested) {
    this.readsNested = readsNested;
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
    Reason reason = refusal(required);
    // The setting that chose batches may have changed since the scan was planned.
    boolean batches =
        options.get(FileFormat.OPTION_RETURNING_BATCH()).contains("true")
            && supportBatch(session, required);
    if (reason == null && batches && !Differences.readsArchives(session.sessionState().conf())) {
      Scan scan = Scan.of(session, partitions, required, filters, options, hadoop);
      return (Reader) file -> new FileBatches(scan, file).asRows();
    }
    var spark =
        super.buildReaderWithPartitionValues(
            session, stored, partitions, required, filters, options, hadoop);
    if (reason == null) {
      return spark;
    }
    return (Reader)
        file -> {
          ParquetReads.declined(file, reason);
          return spark.apply(file);
        };
  }

  /** Generated code casts to these, and either reader may take the next file. */
  @Override
  public Option<Seq<String>> vectorTypes(StructType required, StructType partitions, SQLConf conf) {
    if (refusal(required) != null) {
      return super.vectorTypes(required, partitions, conf);
    }
    int columns = required.size() + partitions.size();
    return Option.apply(Scala.seq(Collections.nCopies(columns, ColumnVector.class.getName())));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ParquetFileFormat;
  }

  /** Spark's is that of the object's own class, which would part equal scans. */
  @Override
  public int hashCode() {
    return ParquetFileFormat.class.hashCode();
  }

  private @Nullable Reason refusal(StructType required) {
    for (StructField field : required.fields()) {
      if (!Decoders.knows(field.dataType())) {
        return Reason.TYPE;
      }
      if (!readsNested && !(field.dataType() instanceof AtomicType)) {
        return Reason.NESTED;
      }
    }
    return null;
  }
}
