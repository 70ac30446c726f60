package dev.kindling.source.parquet;

import dev.kindling.bridge.ColumnType;
import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.hadoop.metadata.FileMetaData.EncryptionType;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.execution.datasources.parquet.ParquetColumn;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetReadSupport;
import org.apache.spark.sql.execution.datasources.parquet.ParquetToSparkSchemaConverter;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/**
 * Where a file keeps the columns that a scan asks for. The others are missing, and so null.
 *
 * @param requested the columns, as parquet-java is asked for them
 * @param rowIndex the place of {@code _metadata.row_index} among the columns, or -1
 */
record RequestedColumns(MessageType requested, List<Stored> stored, int rowIndex) {
  /** A column of the file, and its place among those asked for. */
  record Stored(int ordinal, Field field, List<Field.Leaf> leaves) {
    boolean mayOverflow() {
      for (Field.Leaf leaf : leaves) {
        if (leaf.decoder().mayOverflow()) {
          return true;
        }
      }
      return false;
    }
  }

  /** Declines whatever the footer shows to be beyond Kindling, before any page is read. */
  static RequestedColumns of(Split split) {
    FileMetaData file = split.footer().getFileMetaData();
    if (file.getEncryptionType() != EncryptionType.UNENCRYPTED) {
      throw new Declined(Reason.ENCRYPTION);
    }
    StructType required = split.scan().required();
    Configuration hadoop = split.scan().hadoop();
    // Spark matches the fields, by name, case or field id, and refuses the types that it would.
    MessageType requested =
        ParquetReadSupport.getRequestedSchema(file.getSchema(), required, hadoop, true);
    List<ParquetColumn> columns =
        Scala.list(
            new ParquetToSparkSchemaConverter(hadoop)
                .convertParquetColumn(requested, Option.apply(required))
                .children());

    FieldResolver resolver = new FieldResolver(split);
    List<Stored> stored = new ArrayList<>();
    int rowIndex = -1;
    for (int i = 0; i < required.size(); i++) {
      StructField wanted = required.fields()[i];
      List<Field.Leaf> leaves = new ArrayList<>();
      Field field = resolver.resolve(columns.get(i), ColumnType.of(wanted.dataType()), 0, leaves);
      boolean isMissing = field instanceof Field.Missing;
      if (wanted.name().equals(ParquetFileFormat.ROW_INDEX_TEMPORARY_COLUMN_NAME())) {
        if (!isMissing || rowIndex >= 0 || !(wanted.dataType() instanceof LongType)) {
          throw new Declined(Reason.ROW_INDEX);
        }
        rowIndex = i;
      } else if (!isMissing) {
        stored.add(new Stored(i, field, leaves));
      } else if (wanted.hasExistenceDefaultValue()) {
        throw new Declined(Reason.DEFAULT_VALUE);
      }
    }
    return new RequestedColumns(requested, stored, rowIndex);
  }
}
