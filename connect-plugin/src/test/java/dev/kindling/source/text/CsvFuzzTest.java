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
import java.util.Objects;
import org.apache.spark.sql.catalyst.csv.CSVOptions;
import org.apache.spark.sql.execution.datasources.csv.CSVFileFormat;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Random CSV files, in random dialects and with some damage, against Spark's reader. */
class CsvFuzzTest {
  @Test
  void randomFilesGiveSparksRows(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder)
      throws IOException {
    long[] before = TextCase.counts();
    for (int seed = TextCase.FIRST_SEED; seed < TextCase.FIRST_SEED + TextCase.COUNT; seed++) {
      RandomText random = new RandomText(seed);
      StructType columns = new StructType();
      for (int i = random.below(6); i >= 0; i--) {
        String type =
            random.oneIn(3)
                ? random.pick("string", "string", "string", "binary")
                : random.pick(RandomText.TYPES);
        columns = columns.add("c" + columns.size(), type);
      }
      String text = new Dialect(random).file(columns);
      TextCase scan = random.scan(columns);
      var options = new CSVOptions(Scala.map(scan.options()), true, "UTC", CORRUPT);
      scan.assertSame(
          new CSVFileFormat(), new KindlingCsvFormat(options), text, folder.resolve("f"), seed);
    }
    long[] after = TextCase.counts();
    assertThat(after[1] - before[1]).isPositive().isLessThan(after[0] - before[0]);
  }

  private static final class Dialect {
    private final RandomText random;
    private final String separator;
    private final String quote;
    private final String escape;
    private final String lineBreak;
    private final boolean multiLine;
    private final boolean trims;
    private final String[] special;

    Dialect(RandomText random) {
      this.random = random;
      separator = Objects.requireNonNullElse(random.option("sep", 2, ";", "\t", "|", "\1"), ",");
      quote = Objects.requireNonNullElse(random.option("quote", 6, "'", ""), "\"");
      escape = Objects.requireNonNullElse(random.option("escape", 2, "\"", "\"", "/"), "\\");
      lineBreak = random.pick("\n", "\n", "\r\n", "\r\n", "\r");
      multiLine = random.option("multiLine", 3, "true") != null;
      trims = random.option("ignoreLeadingWhiteSpace", 4, "true") != null;
      random.option("ignoreTrailingWhiteSpace", 3, String.valueOf(!multiLine));
      random.option("header", 2, "true");
      random.option("enforceSchema", 8, "false");
      random.option("comment", 3, "#");
      random.option("nullValue", 3, "NA", "\\N", "0");
      random.option("encoding", 6, "ISO-8859-1", "US-ASCII");
      random.option("maxColumns", 12, "6", "7", "40");
      random.option("dateFormat", 10, "yyyy-dd-MM");
      special =
          new String[] {
            separator, quote, quote, escape, escape, " ", "\t", "#", "\n", "\r", "\0", "\377", MARK
          };
    }

    String file(StructType columns) {
      StringBuilder file = new StringBuilder(random.oneIn(5) ? MARK : "");
      if (random.oneIn(2)) {
        file.append(random.damaged(String.join(separator, columns.fieldNames()), special));
        file.append(lineBreak);
      }
      for (int line = random.pick(0, 1, 3, 150, 150, 300); line > 0; line--) {
        List<String> fields = new ArrayList<>();
        for (int i = 0, n = random.odd() ? random.below(8) : columns.size(); i < n; i++) {
          fields.add(field(columns.fields()[i % columns.size()].dataType()));
        }
        String record = random.odd() ? random.pieces(4, special) : String.join(separator, fields);
        file.append(
            random.oneIn(50) ? random.pick("", "#" + record) : random.damaged(record, special));
        file.append(line == 1 && random.oneIn(2) ? "" : lineBreak);
      }
      return file.toString();
    }

    private String field(DataType type) {
      if (random.oneIn(8)) {
        return random.pick("", "", quote + quote, random.odd() ? random.pick("NA", "0", " ") : "");
      }
      if (!(type instanceof StringType)) {
        String value = random.scalar(type);
        return random.oneIn(5)
            ? quote + value + quote
            : (trims ? random.pick("", " ") : "") + value;
      }
      if (random.oneIn(2)) {
        return random.pieces(4, utf8("é"), utf8("😀"), "NA", "\\N", "x" + quote, escape + "x");
      }
      String inside = multiLine ? random.pick(lineBreak, "\n") : "\t";
      String value =
          random.pieces(
              random.pick(1, 2, 6),
              separator,
              escape + quote,
              escape + escape,
              inside,
              utf8("€"),
              "\\n");
      return quote + value + quote;
    }
  }
}
