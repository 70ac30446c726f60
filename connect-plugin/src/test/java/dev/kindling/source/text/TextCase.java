package dev.kindling.source.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.bridge.ColumnType;
import dev.kindling.spark.Scala;
import dev.kindling.testing.LocalSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.spark.paths.SparkPath;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.Iterator;

/** A scan of one file, with no query around it, for the fuzzers. */
record TextCase(
    StructType stored, StructType required, List<Filter> filters, Map<String, String> options) {
  /** {@code -Dkindling.texts=N} makes so many cases for each format. */
  static final int COUNT = Integer.getInteger("kindling.texts", 40);

  static final int FIRST_SEED = Integer.getInteger("kindling.texts.seed", 1);

  /**
   * Both formats must give the same rows, and then the same error or none. Strings and nested
   * values must have the same bytes, since grouping compares those.
   *
   * @param bytes the file, a byte to a character
   */
  void assertSame(FileFormat spark, FileFormat own, String bytes, Path file, int seed)
      throws IOException {
    Files.writeString(file, bytes, ISO_8859_1);
    List<String> expected = read(spark, file);
    List<String> actual = read(own, file);
    int row = Arrays.mismatch(expected.toArray(), actual.toArray());
    if (row >= 0) {
      assertThat(actual.subList(row, Math.min(row + 2, actual.size())))
          .as(
              "seed %d, row %d of %s, %s, %s, %s",
              seed, row, file, required.toDDL(), filters, options)
          .isEqualTo(expected.subList(row, Math.min(row + 2, expected.size())));
    }
  }

  /** How many records Kindling's parsers have taken so far, and how many Spark's. */
  static long[] counts() {
    return TextReads.stats().values().stream().mapToLong(count -> count).toArray();
  }

  private List<String> read(FileFormat format, Path file) throws IOException {
    var session = (org.apache.spark.sql.classic.SparkSession) LocalSpark.stock();
    Map<String, String> all = new HashMap<>(options);
    all.put(FileFormat.OPTION_RETURNING_BATCH(), "true");
    var reader =
        format.buildReaderWithPartitionValues(
            session,
            stored,
            new StructType(),
            required,
            Scala.seq(filters),
            Scala.map(all),
            session.sparkContext().hadoopConfiguration());
    long size = Files.size(file);
    SparkPath path = SparkPath.fromUri(file.toUri());
    List<String> rows = new ArrayList<>();
    try {
      Iterator<?> items =
          reader.apply(
              new PartitionedFile(
                  InternalRow.empty(), path, 0, size, new String[0], 0, size, Scala.map(Map.of())));
      while (items.hasNext()) {
        Object item = items.next();
        if (item instanceof ColumnarBatch batch) {
          batch.rowIterator().forEachRemaining(row -> rows.add(describe(row)));
        } else {
          rows.add(describe((InternalRow) item));
        }
      }
    } catch (Exception | AssertionError e) {
      rows.add(e.getClass().getName());
    }
    return rows;
  }

  private String describe(InternalRow row) {
    IntFunction<Object> cell =
        i -> {
          ColumnType type = ColumnType.of(required.fields()[i].dataType());
          if (row.isNullAt(i)) {
            return null;
          }
          return type.valueType().width() > 0
              ? row.get(i, type.sql())
              : "<" + new String(row.getBinary(i), ISO_8859_1).replace('\0', '.') + ">";
        };
    Object[] cells = new Object[required.size()];
    Arrays.setAll(cells, cell);
    return Arrays.toString(cells);
  }
}
