package dev.kindling.source.text;

import static dev.kindling.source.text.RandomText.CORRUPT;
import static dev.kindling.source.text.RandomText.MARK;
import static dev.kindling.source.text.RandomText.utf8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.spark.Scala;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.json.JSONOptionsInRead;
import org.apache.spark.sql.execution.datasources.json.JsonFileFormat;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Random JSON lines of random schemas, with some damage, against Spark's reader. */
class JsonFuzzTest {
  private static final String[] NAMES = {"a", "A", "id", "é", "😀", "x_1", "x_2", "a_long_name"};

  /**
   * No byte 0xFF: Jackson pads names with it, so what it reads depends on the names it has seen.
   */
  private static final String[] DAMAGE =
      ("{ } [ ] , : \" ' \\ \t \0 \r \376 \300\200 \355\240\200 - . e 0 x /**/ null \\ud83d "
              + MARK)
          .split(" ", -1);

  private static final String[] IN_STRINGS =
      utf8("é € 😀 \\\" \\\\ \\/ \\n \\b \\u0041 \\u00E9 \\u0000 \\ud83d\\ude00 { ] , : \177")
          .split(" ", -1);

  private RandomText random;

  @Test
  void randomFilesGiveSparksRows(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder)
      throws IOException {
    long[] before = TextCase.counts();
    for (int seed = TextCase.FIRST_SEED; seed < TextCase.FIRST_SEED + TextCase.COUNT; seed++) {
      random = new RandomText(seed);
      random.option("encoding", 6, "UTF-8");
      random.option("allowComments", 6, "true");
      random.option("allowNumericLeadingZeros", 6, "true");
      random.option("allowUnquotedControlChars", 6, "true");
      StructType columns = struct(0);
      TextCase scan = random.scan(columns);
      var options = new JSONOptionsInRead(Scala.map(scan.options()), "UTC", CORRUPT);
      scan.assertSame(
          new JsonFileFormat(),
          new KindlingJsonFormat(options),
          file(columns),
          folder.resolve("f"),
          seed);
    }
    long[] after = TextCase.counts();
    assertThat(after[1] - before[1]).isPositive().isLessThan(after[0] - before[0]);
  }

  private StructType struct(int depth) {
    StructType struct = new StructType();
    for (String name : random.shuffled(List.of(NAMES)).subList(0, 1 + random.below(4))) {
      struct = struct.add(name, type(depth + 1));
    }
    return struct;
  }

  private DataType type(int depth) {
    return switch (random.below(depth > 3 ? 1 : 7)) {
      case 1 -> struct(depth);
      case 2 -> DataTypes.createArrayType(type(depth + 1));
      case 3 -> DataTypes.createMapType(DataTypes.StringType, type(depth + 1));
      default -> DataType.fromDDL(random.pick(RandomText.TYPES));
    };
  }

  private String file(StructType columns) {
    StringBuilder file = new StringBuilder(random.oneIn(5) ? MARK : "");
    for (int line = 0; line < 150; line++) {
      String record = object(columns);
      if (random.odd()) {
        record =
            random.pick("", " ", "null", record + record, "[" + record + "," + record + "]", "[]");
      }
      file.append(random.damaged(record, DAMAGE)).append(random.pick("\n", "\n", "\r\n"));
    }
    return file.toString();
  }

  private String object(StructType type) {
    List<String> members = new ArrayList<>();
    for (StructField field : type.fields()) {
      for (int times = random.odd() ? 2 : random.oneIn(8) ? 0 : 1; times > 0; times--) {
        String name = utf8(field.name());
        if (random.oneIn(20)) {
          name = field.name().chars().mapToObj("\\u%04x"::formatted).reduce("", String::concat);
        }
        members.add(member('"' + name + '"', value(field.dataType())));
      }
    }
    if (random.oneIn(4)) {
      members.add(member(random.pick(string(), '"' + CORRUPT + '"'), value(type(3))));
    }
    return join("{", random.oneIn(2) ? members : random.shuffled(members), "}");
  }

  private String value(DataType wanted) {
    if (random.oneIn(10)) {
      return "null";
    }
    return switch (random.odd() ? type(3) : wanted) {
      case StructType struct -> object(struct);
      case ArrayType array -> join("[", several(() -> value(array.elementType())), "]");
      case MapType map -> join("{", several(() -> member(string(), value(map.valueType()))), "}");
      case StringType _ -> random.oneIn(15) ? value(type(3)) : string();
      case DatetimeType time -> '"' + random.scalar(time) + '"';
      case DecimalType decimal when random.oneIn(8) -> '"' + random.scalar(decimal) + '"';
      case DataType other -> random.scalar(other);
    };
  }

  private List<String> several(Supplier<String> item) {
    return Stream.generate(item).limit(random.oneIn(100) ? 70 : random.below(4)).toList();
  }

  private String string() {
    return '"' + random.pieces(5, IN_STRINGS) + '"';
  }

  private String member(String name, String value) {
    return name + space() + ":" + space() + value;
  }

  private String join(String open, List<String> items, String close) {
    return open + space() + String.join(space() + "," + space(), items) + space() + close;
  }

  private String space() {
    return random.oneIn(6) ? random.pick(" ", "\t ") : "";
  }
}
