package dev.kindling.source.text;

import dev.kindling.bridge.ColumnType;
import dev.kindling.source.text.LineRecords.LineParser;
import dev.kindling.spark.Scala;
import org.apache.hadoop.io.Text;
import org.apache.spark.sql.catalyst.json.CreateJacksonParser;
import org.apache.spark.sql.catalyst.json.JSONOptions;
import org.apache.spark.sql.catalyst.json.JacksonParser;
import org.apache.spark.sql.catalyst.util.FailureSafeParser;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** Opens the splits of a scan of JSON lines. */
record JsonScan(TextScan scan, JSONOptions options) implements TextBatches.Opener {
  static JsonType rootType(StructType required, JSONOptions options) {
    TimeFormats formats =
        TimeFormats.of(
            options.dateFormatInRead(),
            options.timestampFormatInRead(),
            options.timestampNTZFormatInRead(),
            options.zoneId());
    return new JsonType(ColumnType.of(required), formats, options.columnNameOfCorruptRecord());
  }

  @Override
  public RecordSource open(PartitionedFile file) {
    SQLConf conf = SQLConf.get();
    boolean decodes = options.encoding().isDefined();
    RecordParser parser =
        new JsonRecordParser(
            rootType(scan.required(), options),
            scan.pushedFilters(conf.jsonFilterPushDown()),
            decodes,
            !decodes && (Boolean) conf.getConf(SQLConf.JSON_EXACT_STRING_PARSING()));
    return new LineRecords(scan.lines(file), parser, _ -> sparkParser());
  }

  private LineParser sparkParser() {
    JacksonParser jackson = new JacksonParser(scan.parsed(), options, true, scan.filters());
    String encoding = Scala.orNull(options.encoding());
    FailureSafeParser<Text> parser =
        new FailureSafeParser<>(
            record ->
                jackson.parse(
                    record,
                    (factory, line) ->
                        encoding == null
                            ? CreateJacksonParser.text(factory, line)
                            : CreateJacksonParser.text(encoding, factory, line),
                    line -> UTF8String.fromBytes(line.getBytes(), 0, line.getLength())),
            options.parseMode(),
            scan.required(),
            scan.corruptColumn());
    return parser::parse;
  }
}
