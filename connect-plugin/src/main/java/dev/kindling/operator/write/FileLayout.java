package dev.kindling.operator.write;

import dev.kindling.bridge.ColumnType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetOutputFormat;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport.WriteContext;
import org.apache.parquet.hadoop.codec.CodecConfig;
import org.apache.parquet.hadoop.util.HadoopOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.execution.datasources.parquet.ParquetWriteSupport;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.util.TaskCompletionListener;

/** What all the files of one task share: the schema, the options and the codec. */
final class FileLayout {
  private final Configuration conf;
  private final ParquetProperties properties;
  private final WriteContext described;
  private final BytesInputCompressor compressor;
  private final List<ColumnsWriter.Factory> writers = new ArrayList<>();

  FileLayout(TaskAttemptContext context, List<DataType> types) {
    conf = context.getConfiguration();
    properties = WriterOptions.properties(conf);
    // Spark's own code gives Parquet's schema, and the footer's keys and values.
    described = new ParquetWriteSupport().init(conf);
    CodecFactory codecs = new CodecFactory(conf, properties.getPageSizeThreshold());
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) _ -> codecs.release());
    compressor = codecs.getCompressor(CodecConfig.from(context).getCodec());

    MessageType schema = described.getSchema();
    List<Integer> others = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      if (isEncodedFromVectors(types.get(i))) {
        int position = i;
        ColumnDescriptor column =
            schema.getColumnDescription(new String[] {schema.getFieldName(i)});
        StoredType type = new StoredType(ColumnType.of(types.get(i)), column.getPrimitiveType());
        writers.add(
            pages ->
                new ColumnChunkWriter(position, type, properties, pages.getPageWriter(column)));
      } else {
        others.add(i);
      }
    }
    if (!others.isEmpty()) {
      writers.add(RecordColumnsWriter.factory(others, conf, properties));
    }
  }

  /** The other columns go through Spark's code, into the same file. */
  static boolean isEncodedFromVectors(DataType type) {
    return switch (ColumnType.of(type).kind()) {
      case BOOLEAN, BYTE, SHORT, INT, LONG, FLOAT, DOUBLE, DECIMAL, WIDE_DECIMAL, STRING, BINARY ->
          true;
      case VOID, CALENDAR_INTERVAL, SPATIAL, VARIANT, STRUCT, ARRAY, MAP -> false;
    };
  }

  ParquetProperties properties() {
    return properties;
  }

  /** In the order that parquet-java gives them. */
  Map<String, String> footerMetadata() {
    return new HashMap<>(described.getExtraMetaData());
  }

  long rowGroupBytes() {
    return ParquetOutputFormat.getLongBlockSize(conf);
  }

  /** The part of the heap that all open files' row groups may take, with parquet-java's default. */
  double heapShare() {
    return conf.getFloat(ParquetOutputFormat.MEMORY_POOL_RATIO, 0.95f);
  }

  ParquetFileWriter create(String path) throws IOException {
    return new ParquetFileWriter(
        HadoopOutputFile.fromPath(new Path(path), conf),
        described.getSchema(),
        ParquetFileWriter.Mode.CREATE,
        rowGroupBytes(),
        conf.getInt(ParquetOutputFormat.MAX_PADDING_BYTES, ParquetWriter.MAX_PADDING_SIZE_DEFAULT),
        null,
        properties);
  }

  /** For one row group. */
  ColumnChunkPageWriteStore newPageStore() {
    return new ColumnChunkPageWriteStore(
        compressor,
        described.getSchema(),
        properties.getAllocator(),
        properties.getColumnIndexTruncateLength(),
        properties.getPageWriteChecksumEnabled());
  }

  /** For one row group. Together they write every column. */
  List<ColumnsWriter> newWriters(ColumnChunkPageWriteStore pages) {
    return writers.stream().map(factory -> factory.open(pages)).toList();
  }
}
