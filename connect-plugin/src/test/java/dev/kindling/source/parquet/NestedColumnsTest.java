package dev.kindling.source.parquet;

import static org.apache.parquet.hadoop.metadata.CompressionCodecName.SNAPPY;
import static org.apache.parquet.hadoop.metadata.CompressionCodecName.UNCOMPRESSED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.bridge.ColumnarBatches;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.testing.LocalSpark;
import dev.kindling.testing.Outcome;
import dev.kindling.testing.Vectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.sources.Or;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code -Dkindling.files=N} makes N times as many random files. */
class NestedColumnsTest {
  private static final int SCALE = Integer.getInteger("kindling.files", 1);
  private static final ParquetFileFormat OWN = new KindlingParquetFormat(true);

  private final SparkSession session = LocalSpark.session("spark.kindling.tier=primitives");
  @TempDir private Path folder;

  @Test
  void randomFilesGiveTheBytesOfSparksRows() throws IOException {
    Path file = folder.resolve("nested.parquet");
    int files = 20 * SCALE;
    int compared = 0;
    for (int seed = 0; seed < files; seed++) {
      Random random = new Random(seed * 1_000_003L);
      int rows = 100 + random.nextInt(1500);
      StructType schema =
          RandomNestedFile.write(file, random, rows, seed % 3 == 0 ? UNCOMPRESSED : SNAPPY);
      session
          .conf()
          .set(
              "spark.sql.parquet.columnarReaderBatchSize",
              random.nextBoolean() ? 4096 : 1 + random.nextInt(300));
      session.conf().set("spark.sql.files.ignoreCorruptFiles", random.nextInt(6) == 0);
      session
          .conf()
          .set("spark.sql.legacy.parquet.returnNullStructIfAllFieldsMissing", seed % 5 == 4);
      Filter[] filters =
          seed % 2 == 0
              ? new Filter[0]
              : new Filter[] {new Or(PagesTest.range(random, rows), PagesTest.range(random, rows))};

      Readers readers = Readers.fromNow();
      Columns own = read(OWN, schema, filters, file);
      Columns sparks = read(new ParquetFileFormat(), schema, filters, file);
      String what = "seed " + seed + ": " + schema.simpleString();
      if (sparks.error().contains("SparkUnsupportedOperationException")) {
        continue; // Spark cannot skip a decimal that is stored as a prefix and a rest.
      }
      assertThat(own.error()).as(what).isEqualTo(sparks.error());
      if (sparks.error().isEmpty()) {
        assertThat(readers.used()).as(what).containsExactly("kindling");
        assertThat(own.values().equals(sparks.values())).as(what).isTrue();
        Reading.assertPartialReadsAgree(
            Reading.batches(OWN, session, schema, filters), file, random);
        assertThat(readers.used()).as(what).containsExactly("kindling");
        compared++;
      }
    }
    assertThat(compared).isGreaterThan(files / 2);
  }

  @Test
  void prunedFieldsAreFoundByIdAndRowsKeepTheirIndexes() {
    String path = folder.resolve("ids").toString();
    SparkSession stock = LocalSpark.stock("spark.sql.parquet.fieldId.read.enabled=true");
    session.conf().set("spark.sql.parquet.fieldId.read.enabled", true);
    List<Row> rows =
        LongStream.range(0, 3000)
            .mapToObj(
                id ->
                    RowFactory.create(id, id % 5 == 0 ? null : RowFactory.create(id * 2, "n" + id)))
            .toList();
    stock
        .createDataFrame(rows, withIds("a", "b"))
        .coalesce(1)
        .write()
        .option("parquet.page.row.count.limit", 100)
        .option("parquet.block.row.count.limit", 1100)
        .parquet(path);
    for (SparkSession each : List.of(stock, session)) {
      each.read()
          .schema(withIds("x", "y"))
          .parquet(path)
          .selectExpr("*", "_metadata.row_index AS place")
          .createOrReplaceTempView("t");
    }
    String query = "SELECT id + 1, s.y, place FROM t WHERE id > 1500 OR id < 150";
    Outcome expected = Outcome.of(stock, query);
    Readers readers = Readers.fromNow();
    assertThat(expected.rows()).as(expected.error()).isNotEmpty();
    Outcome.of(session, query).assertSameAs(expected, query);
    assertThat(readers.used()).containsExactly("kindling");
  }

  @Test
  void aLongDictionaryEntryMakesBatchesShort() throws IOException {
    Path table = folder.resolve("long");
    session
        .range(0, 1024, 1, 1)
        .selectExpr("array(repeat(string(id % 2), 100000)) a")
        .write()
        .parquet(table.toString());
    try (var files = Files.newDirectoryStream(table, "part-*.parquet")) {
      StructType schema = StructType.fromDDL("a array<string>");
      Reading.batches(OWN, session, schema)
          .apply(files.iterator().next())
          .foreach(batch -> assertThat(batch.numRows()).isLessThan(200));
    }
  }

  @Test
  void sparksOperatorsGetSparksVectors() {
    String path = folder.resolve("plain").toString();
    session.range(10).selectExpr("array(id) a").write().parquet(path);
    Readers readers = Readers.fromNow();
    assertThat(LocalSpark.session().read().parquet(path).sample(1.0).collectAsList()).hasSize(10);
    assertThat(readers.used()).containsExactly("spark_nested");
  }

  private static StructType withIds(String first, String second) {
    StructField[] fields = StructType.fromDDL(first + " long, " + second + " string").fields();
    for (int i = 0; i < fields.length; i++) {
      var id = new MetadataBuilder().putLong("parquet.field.id", i + 1).build();
      fields[i] = new StructField(fields[i].name(), fields[i].dataType(), true, id);
    }
    return new StructType().add("id", "long").add("s", new StructType(fields));
  }

  /** Each column's values, in the form of {@link Vectors#values}; or an error's class. */
  private record Columns(List<List<Object>> values, String error) {}

  private Columns read(ParquetFileFormat format, StructType schema, Filter[] filters, Path file) {
    List<List<Object>> columns = new ArrayList<>();
    schema.foreach(_ -> columns.add(new ArrayList<>()));
    try {
      BatchIterator batches =
          ColumnarBatches.toBatches(
              Reading.batches(format, session, schema, filters).apply(file),
              Arrays.stream(schema.fields()).map(StructField::dataType).toList());
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        for (int i = 0; i < columns.size(); i++) {
          columns.get(i).addAll(Vectors.values(batch.column(i)));
        }
      }
      return new Columns(columns, "");
    } catch (Exception | AssertionError e) {
      return new Columns(List.of(), e.getClass().getName());
    }
  }
}
