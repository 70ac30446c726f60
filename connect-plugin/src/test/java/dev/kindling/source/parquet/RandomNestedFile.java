package dev.kindling.source.parquet;

import static org.apache.parquet.schema.MessageTypeParser.parseMessageType;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.types.StructType;

/**
 * A file of random structs, lists and maps, in all of Parquet's forms, and a schema to read it with
 * in which fields are left out, added, reordered and in another case.
 */
final class RandomNestedFile {
  /** A field in Parquet's notation, and the SQL type to read it as. */
  private record Shape(String stored, String sql) {}

  private final Random random;
  private final Map<String, RandomFile.Kind> kinds = new HashMap<>();
  private final double nulls;
  private final int distinct;
  private int names;

  private RandomNestedFile(Random random) {
    this.random = random;
    nulls = List.of(0.0, 0.01, 0.2, 0.2, 0.7).get(random.nextInt(5));
    distinct = 1 + random.nextInt(1 << random.nextInt(12));
  }

  /** Returns the schema to read. Its first column is the row's number. */
  static StructType write(Path file, Random random, int rows, CompressionCodecName codec)
      throws IOException {
    RandomNestedFile maker = new RandomNestedFile(random);
    Shape columns = maker.fields(3, 4);
    MessageType type = parseMessageType("message m { required double id;" + columns.stored + "}");
    try (var writer = RandomFile.writer(file, type, random, rows, codec).build()) {
      for (int id = 0; id < rows; id++) {
        Group row = new SimpleGroup(type).append("id", (double) id);
        maker.fill(row, 1, true);
        writer.write(row);
      }
    }
    return StructType.fromDDL("id double, " + columns.sql);
  }

  private Shape fields(int count, int depth) {
    StringBuilder stored = new StringBuilder();
    List<String> read = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      String name = newName();
      boolean bareList = depth > 0 && random.nextInt(10) == 0;
      Shape field = shape(bareList ? "repeated" : repetition(), name, depth - (bareList ? 1 : 0));
      stored.append(field.stored);
      if (random.nextInt(5) > 0) {
        read.add(
            (random.nextInt(9) == 0 ? name.toUpperCase(Locale.ROOT) : name)
                + (bareList ? " array<" + field.sql + ">" : " " + field.sql));
      }
    }
    if (read.isEmpty() || random.nextInt(6) == 0) {
      List<String> types = List.of("int", "decimal(30,2)", "array<string>", "struct<x int>");
      read.add(newName() + " " + types.get(random.nextInt(types.size())));
    }
    Collections.shuffle(read, random);
    return new Shape(stored.toString(), String.join(", ", read));
  }

  private Shape shape(String repetition, String name, int depth) {
    String group = repetition + " group " + name;
    // Only a struct or a primitive may be a list by being repeated.
    return switch (depth <= 0 ? 0 : random.nextInt(repetition.equals("repeated") ? 3 : 7)) {
      case 0 -> {
        RandomFile.Kind kind = RandomFile.KINDS.get(random.nextInt(RandomFile.KINDS.size()));
        kinds.put(name, kind);
        yield new Shape(repetition + " " + kind.stored().formatted(name) + ";", kind.sql());
      }
      case 1, 2 -> {
        Shape fields = fields(1 + random.nextInt(3), depth - 1);
        yield new Shape(group + " {" + fields.stored + "}", "struct<" + fields.sql + ">");
      }
      case 3, 4 -> {
        Shape element = shape(repetition(), newName(), depth - 1);
        yield new Shape(
            group + " (LIST) { repeated group list {" + element.stored + "}}",
            "array<" + element.sql + ">");
      }
      case 5 -> {
        Shape element = shape("repeated", name + "_tuple", depth - 1);
        yield new Shape(group + " (LIST) {" + element.stored + "}", "array<" + element.sql + ">");
      }
      default -> {
        Shape key = shape("required", newName(), random.nextInt(2));
        Shape value = shape(repetition(), newName(), depth - 1);
        yield new Shape(
            group + " (MAP) { repeated group key_value {" + key.stored + value.stored + "}}",
            "map<" + key.sql + ", " + value.sql + ">");
      }
    };
  }

  private String repetition() {
    return random.nextInt(4) == 0 ? "required" : "optional";
  }

  private String newName() {
    return "f" + names++;
  }

  private void fill(Group group, int firstField, boolean mayBeLong) {
    List<Type> fields = group.getType().getFields();
    for (Type field : fields.subList(firstField, fields.size())) {
      int count =
          switch (field.getRepetition()) {
            case REQUIRED -> 1;
            case OPTIONAL -> random.nextDouble() < nulls ? 0 : 1;
            case REPEATED -> random.nextInt(mayBeLong && random.nextInt(400) == 0 ? 1500 : 4);
          };
      for (int i = 0; i < count; i++) {
        String name = field.getName();
        if (field.isPrimitive()) {
          long seed = (1L + random.nextInt(distinct)) * 0x9E3779B97F4A7C15L;
          kinds.get(name).maker().add(group, name, seed);
        } else {
          fill(group.addGroup(name), 0, mayBeLong && count < 4);
        }
      }
    }
  }
}
