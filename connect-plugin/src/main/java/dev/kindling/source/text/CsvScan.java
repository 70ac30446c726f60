package dev.kindling.source.text;

import dev.kindling.kernels.Lazy;
import dev.kindling.source.text.CsvTokenizer.LineBreak;
import dev.kindling.source.text.LineRecords.LineParser;
import dev.kindling.spark.Scala;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.io.Text;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.csv.CSVHeaderChecker;
import org.apache.spark.sql.catalyst.csv.CSVOptions;
import org.apache.spark.sql.catalyst.csv.UnivocityParser;
import org.apache.spark.sql.catalyst.csv.UnivocityParser$;
import org.apache.spark.sql.catalyst.util.FailureSafeParser;
import org.apache.spark.sql.execution.datasources.CodecStreams;
import org.apache.spark.sql.execution.datasources.HadoopFileLinesReader;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;

/**
 * Opens the splits of a scan of CSV files, and sets up Spark's parser as Spark's reader would.
 *
 * @param stored the columns of the files
 */
record CsvScan(TextScan scan, StructType stored, CSVOptions options) implements TextBatches.Opener {
  @Override
  public RecordSource open(PartitionedFile file) throws IOException {
    if (options.multiLine()) {
      return new MultiLineRecords(
          this, file, CodecStreams.createInputStream(scan.hadoop(), file.toPath()));
    }
    RecordParser parser = new CsvRecordParser(this, LineBreak.NONE);
    boolean hasHeader = options.headerFlag() && file.start() == 0;
    HadoopFileLinesReader lines = scan.lines(file);
    try {
      if (hasHeader) {
        headerChecker(file)
            .checkHeaderColumnNames(lines.map(this::decode), unfilteredParser().tokenizer());
      }
    } catch (Throwable e) {
      lines.close();
      throw e;
    }
    return new LineRecords(lines, parser, first -> lineParser(first && !hasHeader));
  }

  /** Whether Spark's tokenizer skips the columns that are not required, if there are any. */
  boolean mayPrune() {
    return options.isColumnPruningEnabled(scan.required());
  }

  CsvColumn[] columns() {
    TimeFormats formats =
        TimeFormats.of(
            options.dateFormatInRead(),
            options.timestampFormatInRead(),
            options.timestampNTZFormatInRead(),
            options.zoneId());
    Lazy<UnivocityParser> converters = new Lazy<>(this::unfilteredParser);
    List<StructField> fields = Arrays.asList(stored.fields());
    List<StructField> required = Arrays.asList(scan.required().fields());
    return Arrays.stream(scan.parsed().fields())
        .map(
            column ->
                new CsvColumn(
                    column,
                    fields.indexOf(column),
                    required.indexOf(column),
                    formats,
                    () -> converters.get().makeConverter(column.name(), column.dataType(), true)))
        .toArray(CsvColumn[]::new);
  }

  CSVHeaderChecker headerChecker(PartitionedFile file) {
    return new CSVHeaderChecker(
        mayPrune() ? scan.parsed() : stored, options, "CSV file: " + file.urlEncodedPath(), true);
  }

  /** Spark's rows for a whole file in which a record may span lines. */
  Iterator<InternalRow> parseStream(InputStream stream, CSVHeaderChecker header) {
    return UnivocityParser$.MODULE$.parseStream(
        stream, parser(scan.filters()), header, scan.required());
  }

  private LineParser lineParser(boolean atFirstLine) {
    UnivocityParser univocity = parser(scan.filters());
    if (!atFirstLine) {
      // The tokenizer treats its first line differently: it skips no column, and drops a mark.
      var _ = univocity.tokenizer().parseLine(options.delimiter());
    }
    FailureSafeParser<String> parser =
        new FailureSafeParser<>(
            line -> univocity.parse().apply(line).toList(),
            options.parseMode(),
            scan.required(),
            scan.corruptColumn());
    return line -> parser.parse(decode(line));
  }

  /** With filters, Spark's parser would compile a class for each. */
  private UnivocityParser unfilteredParser() {
    return parser(Scala.seq(List.of()));
  }

  private UnivocityParser parser(Seq<Filter> filters) {
    return new UnivocityParser(stored, scan.parsed(), options, filters);
  }

  private String decode(Text line) {
    return new String(line.getBytes(), 0, line.getLength(), Charset.forName(options.charset()));
  }
}
