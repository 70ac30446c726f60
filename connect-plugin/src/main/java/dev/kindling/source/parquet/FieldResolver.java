package dev.kindling.source.parquet;

import dev.kindling.bridge.ColumnType;
import dev.kindling.bridge.ColumnType.Kind;
import dev.kindling.bridge.NestedWriter;
import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.execution.datasources.parquet.ParquetColumn;

/**
 * Makes a {@link Field} of each column that Spark has matched with a file's. Spark's tree has
 * already settled which of Parquet's older forms a list or a map is in.
 */
final class FieldResolver {
  private final Split split;
  private final MessageType schema;
  private final Map<ColumnPath, ChunkSummary> chunks;
  private final Set<ColumnPath> taken = new HashSet<>();

  FieldResolver(Split split) {
    this.split = split;
    schema = split.footer().getFileMetaData().getSchema();
    chunks = ChunkSummary.of(split.footer().getBlocks());
  }

  /**
   * Resolves a field, and adds its leaves to the list.
   *
   * @param slot the definition level of an element of the nearest list or map around it, or 0
   */
  Field resolve(ParquetColumn column, ColumnType type, int slot, List<Field.Leaf> leaves) {
    String[] path = Scala.list(column.path()).toArray(String[]::new);
    if (!isStored(path)) {
      if (column.required()) {
        throw new Declined(Reason.DEFAULT_VALUE);
      }
      return new Field.Missing(type.valueType());
    }
    if (column.variantFileType().isDefined()) {
      throw new Declined(Reason.TYPE);
    }
    Field.Depth depth = new Field.Depth(column.repetitionLevel(), slot, column.definitionLevel());
    if (!column.isPrimitive()) {
      return group(column, type, depth, leaves);
    }
    ColumnDescriptor stored = schema.getColumnDescription(path);
    ColumnPath name = ColumnPath.get(path);
    if (!column.sparkType().equals(type.sql())
        || !stored.getPrimitiveType().equals(column.descriptor().get().getPrimitiveType())
        || stored.getMaxRepetitionLevel() != depth.repetition()
        || stored.getMaxDefinitionLevel() != depth.present()
        || !taken.add(name)) {
      throw new Declined(Reason.CONVERSION);
    }
    Decoder decoder = Decoders.of(stored.getPrimitiveType(), type.sql(), split);
    leaves.add(
        new Field.Leaf(
            leaves.size(), stored, depth, decoder, chunks.getOrDefault(name, ChunkSummary.EMPTY)));
    return leaves.getLast();
  }

  /** parquet-java's own test knows only the paths of leaves. */
  private boolean isStored(String[] path) {
    Type type = schema;
    for (String name : path) {
      if (type.isPrimitive() || !type.asGroupType().containsField(name)) {
        return false;
      }
      type = type.asGroupType().getType(name);
    }
    return true;
  }

  private Field group(
      ParquetColumn column, ColumnType type, Field.Depth depth, List<Field.Leaf> leaves) {
    List<ParquetColumn> parts = Scala.list(column.children());
    int wanted = type.children().size();
    boolean isStruct = type.kind() == Kind.STRUCT;
    // If the file has none of a struct's fields, Spark adds another one, to learn the nulls from.
    boolean hasExtra = isStruct && parts.size() == wanted + 1;
    if (column.sparkType().getClass() != type.sql().getClass()
        || (parts.size() != wanted && !hasExtra)) {
      throw new Declined(Reason.CONVERSION);
    }
    int slot = isStruct ? depth.slot() : depth.present() + 1;
    int leavesBefore = leaves.size();
    List<Field> children = new ArrayList<>();
    for (int i = 0; i < wanted; i++) {
      children.add(resolve(parts.get(i), type.children().get(i), slot, leaves));
    }
    if (hasExtra) {
      resolve(parts.getLast(), ColumnType.of(parts.getLast().sparkType()), slot, leaves);
    }
    if (leaves.size() == leavesBefore) {
      return new Field.Missing(type.valueType());
    }
    if (type.kind() == Kind.MAP && children.getFirst() instanceof Field.Missing) {
      throw new Declined(Reason.CONVERSION);
    }
    return new Field.Group(type.kind(), depth, children, leaves.size() - 1, new NestedWriter(type));
  }
}
