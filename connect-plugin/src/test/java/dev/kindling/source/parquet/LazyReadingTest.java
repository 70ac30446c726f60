package dev.kindling.source.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.bridge.CatalystValues;
import dev.kindling.bridge.ColumnarBatches;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.testing.LocalSpark;
import dev.kindling.testing.Outcome;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.io.LocalInputFile;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What queries see of the reader's laziness. */
class LazyReadingTest {
  private static final String ROWS =
      "SELECT id, xxhash64(id) AS h, string(id % 7) AS s FROM range(0, 9000, 1, 1)";

  @TempDir private Path folder;

  @Test
  void aPageThatNoSelectedRowIsInIsNeverDecompressed() throws IOException {
    Path file = write(ROWS);
    String sql =
        "SELECT sum(h % 10), max(s) FROM parquet.`"
            + file
            + "` WHERE id % 100 = 1 AND id div 3000 = 0";
    Outcome expected = Outcome.of(LocalSpark.stock(), sql);
    damage(file, 1, 7);
    assertThat(Outcome.of(LocalSpark.stock(), sql).error()).startsWith("FAILED_READ_FILE");

    Readers readers = Readers.fromNow();
    Outcome.of(LocalSpark.session(), sql).assertSameAs(expected, sql);
    assertThat(readers.used()).containsExactly("kindling");
  }

  @Test
  void aDamagedPageThatIsReadGivesSparksOutcome() throws IOException {
    Path file = write(ROWS);
    damage(file, 1, 7);
    for (String sql :
        List.of(
            "SELECT h FROM parquet.`" + file + "`",
            "SELECT h % 10 FROM parquet.`" + file + "` WHERE id % 100 = 1")) {
      Outcome expected = Outcome.of(LocalSpark.stock(), sql);
      assertThat(expected.error()).startsWith("FAILED_READ_FILE");
      Outcome.of(LocalSpark.session(), sql).assertSameAs(expected, sql);
      assertThatThrownBy(() -> LocalSpark.session().sql(sql).collect())
          .hasMessageContaining(file.getFileName().toString());

      String ignore = "spark.sql.files.ignoreCorruptFiles=true";
      Outcome partial = Outcome.of(LocalSpark.stock(ignore), sql);
      assertThat(partial.rows()).isNotEmpty();
      Outcome.of(LocalSpark.session(ignore), sql).assertSameAs(partial, sql);
    }
  }

  @Test
  void aBatchOfHugeStringsIsNoLargerThanItsPage() throws IOException {
    Path file =
        write(
            "SELECT rpad(id, 100000, 'x') AS s FROM range(0, 60, 1, 1)",
            "parquet.page.size.row.check.min=1",
            "parquet.enable.dictionary=false");
    var batches =
        Reading.batches(
                new KindlingParquetFormat(true),
                LocalSpark.session(),
                new StructType().add("s", "string"))
            .apply(file);
    List<Long> bytes = new ArrayList<>();
    batches.foreach(batch -> bytes.add(Reading.unwrap(batch).stringBytes(0, batch.numRows())));
    assertThat(bytes).allMatch(size -> size < 2 * Batch.MAX_BYTES);
    assertThat(bytes.stream().mapToLong(size -> size).sum()).isEqualTo(6_000_000);
  }

  @Test
  void theDictionariesOfSparksReaderAreKept() throws IOException {
    Path file = write(ROWS);
    var spark =
        Reading.batches(
            new ParquetFileFormat(), LocalSpark.stock(), new StructType().add("s", "string"));
    BatchIterator batches =
        ColumnarBatches.toBatches(spark.apply(file), List.of(DataTypes.StringType));
    Set<Vector> dictionaries = new HashSet<>();
    int row = 0;
    for (Batch batch = batches.next(); batch != null; row += batch.size(), batch = batches.next()) {
      dictionaries.add(((DictionaryVector) batch.column(0).load()).entries());
      assertThat(CatalystValues.get(batch.column(0), 3, DataTypes.StringType))
          .hasToString(Integer.toString((row + 3) % 7));
    }
    assertThat(row).isEqualTo(9000);
    assertThat(dictionaries).hasSize(1);
  }

  @Test
  void aSessionsScansShareABroadcastUntilASettingChanges() {
    SparkSession session = LocalSpark.session();
    var first = HadoopBroadcasts.of(session, session.sessionState().newHadoopConf());
    assertThat(HadoopBroadcasts.of(session, session.sessionState().newHadoopConf()))
        .isSameAs(first);
    session.conf().set("fs.some.option", "new");
    assertThat(
            HadoopBroadcasts.of(session, session.sessionState().newHadoopConf())
                .value()
                .value()
                .get("fs.some.option"))
        .isEqualTo("new");
  }

  /**
   * A file in pages of 1,000 rows, without the checksums that would show damage before any page is
   * read.
   */
  private Path write(String rows, String... settings) throws IOException {
    Path table = folder.resolve("table");
    LocalSpark.stock(settings)
        .sql(rows)
        .write()
        .option("parquet.page.row.count.limit", 1000)
        .parquet(table.toString());
    try (var files = Files.newDirectoryStream(table, "part-*.parquet")) {
      return Files.copy(files.iterator().next(), folder.resolve("pages.parquet"));
    }
  }

  /** Overwrites a page's compressed body, but for the size that it starts with. */
  private static void damage(Path file, int column, int page) throws IOException {
    OffsetIndex pages;
    try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
      pages = reader.readOffsetIndex(reader.getRowGroups().getFirst().getColumns().get(column));
    }
    byte[] bytes = Files.readAllBytes(file);
    int start = (int) pages.getOffset(page);
    int end = start + pages.getCompressedPageSize(page);
    int body =
        end
            - Util.readPageHeader(new ByteArrayInputStream(bytes, start, end - start))
                .getCompressed_page_size();
    Arrays.fill(bytes, body + 2, end, (byte) -1);
    Files.write(file, bytes);
  }
}
