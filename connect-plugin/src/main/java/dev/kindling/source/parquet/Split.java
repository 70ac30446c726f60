package dev.kindling.source.parquet;

import java.io.IOException;
import java.time.ZoneId;
import java.util.Optional;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetInputFormat;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.RebaseDateTime.RebaseSpec;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.OpenedParquetFooter;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFooterReader;
import org.apache.spark.sql.execution.datasources.parquet.VectorizedParquetRecordReader;
import org.apache.spark.sql.internal.LegacyBehaviorPolicy;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** An open file with its footer read. The one reader that is made from it closes the file. */
record Split(Scan scan, PartitionedFile file, OpenedParquetFooter opened) {
  static Split open(Scan scan, PartitionedFile file) throws IOException {
    return new Split(
        scan, file, ParquetFooterReader.openFileAndReadFooter(scan.hadoop(), file, true));
  }

  ParquetMetadata footer() {
    return opened.footer();
  }

  /** Whether dates and 64-bit timestamps mean what they say. */
  boolean hasPlainDates() {
    return calendar().mode().equals(LegacyBehaviorPolicy.CORRECTED());
  }

  boolean hasPlainInt96() {
    return int96Calendar().mode().equals(LegacyBehaviorPolicy.CORRECTED()) && int96Zone() == null;
  }

  /** parquet-java's reader of the row groups and pages that the filters leave. */
  ParquetFileReader pages(ReadBuffers buffers, Codecs codecs) throws IOException {
    ParquetReadOptions.Builder options =
        HadoopReadOptions.builder(scan.hadoop(), file.toPath())
            .withRange(file.start(), file.start() + file.length());
    // To verify pages, parquet-java keeps a buffer from one row group to the next.
    if (!scan.hadoop().getBoolean(ParquetInputFormat.PAGE_VERIFY_CHECKSUM_ENABLED, false)) {
      options.withAllocator(buffers);
    }
    predicate().ifPresent(predicate -> options.withRecordFilter(FilterCompat.get(predicate)));
    options.withCodecFactory(codecs);
    return new ParquetFileReader(
        opened.inputFile(), footer(), options.build(), opened.inputStream());
  }

  VectorizedParquetRecordReader sparkReader() throws IOException, InterruptedException {
    VectorizedParquetRecordReader reader = null;
    boolean ready = false;
    try {
      var context = new TaskAttemptContextImpl(scan.hadoop(), new TaskAttemptID());
      Scan.describe(scan.required(), context.getConfiguration());
      predicate()
          .ifPresent(it -> ParquetInputFormat.setFilterPredicate(context.getConfiguration(), it));
      RebaseSpec calendar = calendar();
      RebaseSpec int96 = int96Calendar();
      reader =
          new VectorizedParquetRecordReader(
              int96Zone(),
              calendar.mode().toString(),
              calendar.timeZone(),
              int96.mode().toString(),
              int96.timeZone(),
              scan.offHeap(),
              scan.batchRows());
      reader.initialize(
          new FileSplit(file.toPath(), file.start(), file.length(), new String[0]),
          context,
          Option.apply(opened.inputFile()),
          Option.apply(opened.inputStream()),
          Option.apply(footer()));
      reader.initBatch(scan.partitions(), file.partitionValues());
      ready = true;
      return reader;
    } finally {
      if (!ready) {
        Utils.closeQuietly(reader);
        close();
      }
    }
  }

  /** For when no reader could be made. */
  void close() {
    Utils.closeQuietly(opened.inputStream());
  }

  private FileMetaData metadata() {
    return footer().getFileMetaData();
  }

  private Optional<FilterPredicate> predicate() {
    return scan.pushdown().on(metadata().getSchema(), calendar());
  }

  private RebaseSpec calendar() {
    return DataSourceUtils.datetimeRebaseSpec(
        metadata().getKeyValueMetaData()::get, scan.datetimeRebase());
  }

  private RebaseSpec int96Calendar() {
    return DataSourceUtils.int96RebaseSpec(
        metadata().getKeyValueMetaData()::get, scan.int96Rebase());
  }

  /** Impala's timestamps are local, and Spark takes any writer but parquet-java for Impala. */
  private @Nullable ZoneId int96Zone() {
    return scan.shiftsInt96() && !metadata().getCreatedBy().startsWith("parquet-mr")
        ? DateTimeUtils.getZoneId(scan.hadoop().get(SQLConf.SESSION_LOCAL_TIMEZONE().key()))
        : null;
  }
}
