package dev.kindling.source.text;

import dev.kindling.spark.Scala;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.csv.CSVOptions;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.csv.CSVFileFormat;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import scala.Function1;
import scala.collection.Iterator;
import scala.collection.immutable.Map;
import scala.collection.immutable.Seq;

/** Spark's CSV format, but it gives batches. It equals Spark's, so that scans are still reused. */
final class KindlingCsvFormat extends CSVFileFormat {
  private static final long serialVersionUID = 1;

  private final CSVOptions options;

  KindlingCsvFormat(CSVOptions options) {
    this.options = options;
  }

  @Override
  public boolean supportBatch(SparkSession session, StructType schema) {
    return true;
  }

  @Override
  public Function1<PartitionedFile, Iterator<InternalRow>> buildReaderWithPartitionValues(
      SparkSession session,
      StructType stored,
      StructType partitions,
      StructType required,
      Seq<Filter> filters,
      Map<String, String> unparsed,
      Configuration hadoop) {
    if (!TextBatches.areWanted(unparsed)) {
      return super.buildReaderWithPartitionValues(
          session, stored, partitions, required, filters, unparsed, hadoop);
    }
    String corrupt = options.columnNameOfCorruptRecord();
    // Spark's parser cannot test a column that is in no file. The query's own filter does.
    List<Filter> pushed =
        Scala.list(filters).stream()
            .filter(it -> !List.of(it.references()).contains(corrupt))
            .toList();
    TextScan scan = TextScan.of(session, hadoop, required, Scala.seq(pushed), corrupt);
    return TextBatches.reader(
        new CsvScan(scan, scan.inFiles(stored), options), required, partitions);
  }
}
