package dev.kindling.source.parquet;

import java.io.Serializable;
import java.lang.reflect.InvocationTargetException;
import java.util.Objects;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import scala.Option;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;

/**
 * The steps that Delta Lake's format takes before and after Spark's Parquet reader. They are called
 * by name, so that Kindling needs no class of Delta's. Two are private, hence the fixed version.
 */
record DeltaLake(FileFormat format) implements Serializable {
  /** Delta fills this column of bytes from a file's deletion vector, and filters on it. */
  static final String IS_DELETED = "__delta_internal_is_row_deleted";

  /** Delta fills this one by counting, where it does not use Spark's row indexes. */
  static final String COUNTED_INDEX = "__delta_internal_row_index";

  private static final String FORMAT = "org.apache.spark.sql.delta.DeltaParquetFileFormat";
  private static final String VERSION = "4.4.";
  private static final String USES_ROW_INDEX =
      "spark.databricks.delta.deletionVectors.useMetadataRowIndex";

  private static final ClassValue<Boolean> KNOWN =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          try {
            Class<?> delta = Class.forName("io.delta.package", true, type.getClassLoader());
            return String.valueOf(delta.getMethod("VERSION").invoke(null)).startsWith(VERSION);
          } catch (ReflectiveOperationException e) {
            return false;
          }
        }
      };

  static boolean isKnown(FileFormat format) {
    return format.getClass().getName().equals(FORMAT) && KNOWN.get(format.getClass());
  }

  /** The schema with the names or ids that column mapping has given the files' columns. */
  StructType physical(StructType schema) {
    return (StructType) call("prepareSchemaForRead", schema);
  }

  @SuppressWarnings("unchecked")
  Seq<Filter> physical(Seq<Filter> filters) {
    return (Seq<Filter>) call("prepareFiltersForRead", filters);
  }

  /** Whether deleted rows are known by {@code _metadata.row_index}. */
  boolean usesRowIndex(SQLConf conf) {
    Option<?> fixed = (Option<?>) call("useMetadataRowIndexOpt");
    return fixed.isDefined()
        ? (Boolean) fixed.get()
        : Boolean.parseBoolean(conf.getConfString(USES_ROW_INDEX, "true").strip());
  }

  /** Where Delta finds a column in a batch. */
  Option<Object> column(StructType schema, String name) {
    try {
      Class<?> type =
          Class.forName(FORMAT + "$ColumnMetadata", true, format.getClass().getClassLoader());
      int index = schema.fieldIndex(name);
      return Option.apply(
          type.getConstructor(int.class, StructField.class)
              .newInstance(index, schema.fields()[index]));
    } catch (ReflectiveOperationException e) {
      throw changed(e);
    }
  }

  /** The same batches, with the column {@link #IS_DELETED} filled in. */
  @SuppressWarnings("unchecked")
  Iterator<InternalRow> markDeleted(
      PartitionedFile file,
      Iterator<InternalRow> batches,
      Option<Object> isDeleted,
      Option<Object> rowIndex,
      boolean offHeap,
      SerializableConfiguration hadoop) {
    return (Iterator<InternalRow>)
        call(
            "iteratorWithAdditionalMetadataColumns",
            file,
            batches,
            isDeleted,
            rowIndex,
            offHeap,
            hadoop,
            true);
  }

  private Object call(String method, Object... arguments) {
    try {
      return Objects.requireNonNull(MethodUtils.invokeMethod(format, true, method, arguments));
    } catch (InvocationTargetException e) {
      throw ExceptionUtils.<RuntimeException>asRuntimeException(e.getCause());
    } catch (ReflectiveOperationException e) {
      throw changed(e);
    }
  }

  private static IllegalStateException changed(ReflectiveOperationException cause) {
    return new IllegalStateException(
        "Kindling does not know this build of Delta Lake; set spark.kindling.mode=off", cause);
  }
}
