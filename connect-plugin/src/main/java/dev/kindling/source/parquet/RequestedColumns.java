package dev.kindling.source.parquet;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.hadoop.metadata.FileMetaData.EncryptionType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.execution.datasources.parquet.ParquetReadSupport;
import org.apache.spark.sql.execution.datasources.parquet.ParquetToSparkSchemaConverter;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/**
 * Where a file keeps the columns that a scan asks for. The others are missing, and so null.
 *
 * @param requested the columns, as parquet-java is asked for them
 */
record RequestedColumns(MessageType requested, List<Stored> stored) {
  /** Old writers name BIT_PACKED for levels that a flat column does not have. */
  @SuppressWarnings("deprecation")
  private static final Set<Encoding> ENCODINGS =
      Set.of(
          Encoding.PLAIN,
          Encoding.PLAIN_DICTIONARY,
          Encoding.RLE_DICTIONARY,
          Encoding.RLE,
          Encoding.BIT_PACKED);

  /** A column of the file, and its place among those asked for. */
  record Stored(int ordinal, ColumnDescriptor descriptor, Decoder decoder) {}

  /** Declines whatever the footer shows to be beyond Kindling, before any page is read. */
  static RequestedColumns of(Split split) {
    FileMetaData file = split.footer().getFileMetaData();
    if (file.getEncryptionType() != EncryptionType.UNENCRYPTED) {
      throw new Declined(Reason.ENCRYPTION);
    }
    MessageType schema = file.getSchema();
    StructType required = split.scan().required();
    Configuration hadoop = split.scan().hadoop();
    // Spark matches the columns, by name, case or field id, and refuses the types that it would.
    MessageType requested = ParquetReadSupport.getRequestedSchema(schema, required, hadoop, true);
    new ParquetToSparkSchemaConverter(hadoop)
        .convertParquetColumn(requested, Option.apply(required));

    List<Stored> stored = new ArrayList<>();
    for (int i = 0; i < required.size(); i++) {
      StructField field = required.fields()[i];
      Type type = requested.getType(i);
      if (!schema.containsField(type.getName())) {
        if (type.isRepetition(Type.Repetition.REQUIRED) || field.hasExistenceDefaultValue()) {
          throw new Declined(Reason.DEFAULT_VALUE);
        }
        continue;
      }
      if (!type.isPrimitive()
          || type.isRepetition(Type.Repetition.REPEATED)
          || !type.equals(schema.getType(type.getName()))
          || stored.stream().anyMatch(it -> it.descriptor().getPath()[0].equals(type.getName()))) {
        throw new Declined(Reason.CONVERSION);
      }
      stored.add(
          new Stored(
              i,
              schema.getColumnDescription(new String[] {type.getName()}),
              Decoders.of(type.asPrimitiveType(), field.dataType(), split)));
    }
    checkChunks(split.footer().getBlocks(), stored);
    return new RequestedColumns(requested, stored);
  }

  private static void checkChunks(List<BlockMetaData> groups, List<Stored> stored) {
    Set<ColumnPath> paths =
        Set.copyOf(stored.stream().map(it -> ColumnPath.get(it.descriptor().getPath())).toList());
    for (BlockMetaData group : groups) {
      for (ColumnChunkMetaData chunk : group.getColumns()) {
        if (paths.contains(chunk.getPath()) && !ENCODINGS.containsAll(chunk.getEncodings())) {
          throw new Declined(Reason.ENCODING);
        }
      }
    }
  }
}
