package dev.kindling.source.text;

import dev.kindling.bridge.ColumnType;
import dev.kindling.bridge.ColumnType.Kind;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** What one task's JSON parser keeps for a type of the schema. */
final class JsonType {
  final ColumnType column;
  final Kind kind;
  final int slotBytes;
  final JsonType[] children;
  final ScalarParser scalar;
  final MemberNames names;
  final boolean hasWideDecimalField;

  /** For each field, the number of the latest object that had it. */
  private final long[] seenIn;

  private long object;

  /** No member is read into the field with the given name, if there is one. */
  JsonType(ColumnType column, TimeFormats formats, @Nullable String unreadField) {
    this.column = column;
    kind = column.kind();
    slotBytes = column.slotBytes();
    children =
        column.children().stream()
            .map(child -> new JsonType(child, formats, null))
            .toArray(JsonType[]::new);
    scalar = new ScalarParser(column.sql(), formats);
    List<@Nullable String> fields = new ArrayList<>();
    if (column.sql() instanceof StructType struct) {
      for (StructField field : struct.fields()) {
        fields.add(field.name().equals(unreadField) ? null : field.name());
      }
    }
    names = new MemberNames(fields);
    hasWideDecimalField = column.children().stream().anyMatch(f -> f.kind() == Kind.WIDE_DECIMAL);
    seenIn = new long[fields.size()];
  }

  /** A type within this one for which every value would be unusual, or null if there is none. */
  @Nullable DataType unknownPart() {
    if (kind == Kind.MAP && children[0].kind != Kind.STRING) {
      return column.sql();
    }
    for (JsonType child : children) {
      DataType unknown = child.unknownPart();
      if (unknown != null) {
        return unknown;
      }
    }
    boolean known =
        kind == Kind.STRUCT || kind == Kind.STRING || children.length > 0 || scalar.knowsType();
    return known ? null : column.sql();
  }

  void startObject() {
    object++;
  }

  /** Notes a member of the current object, and says whether it had one of that name before. */
  boolean repeats(int field) {
    boolean repeated = seenIn[field] == object;
    seenIn[field] = object;
    return repeated;
  }
}
