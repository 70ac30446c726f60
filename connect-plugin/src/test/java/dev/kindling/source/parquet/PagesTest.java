package dev.kindling.source.parquet;

import static org.apache.parquet.hadoop.metadata.CompressionCodecName.GZIP;
import static org.apache.parquet.hadoop.metadata.CompressionCodecName.LZ4_RAW;
import static org.apache.parquet.hadoop.metadata.CompressionCodecName.SNAPPY;
import static org.apache.parquet.hadoop.metadata.CompressionCodecName.UNCOMPRESSED;
import static org.apache.parquet.hadoop.metadata.CompressionCodecName.ZSTD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.spark.Scala;
import dev.kindling.testing.LocalSpark;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.sources.And;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.sources.GreaterThan;
import org.apache.spark.sql.sources.LessThan;
import org.apache.spark.sql.sources.Or;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Fuzzes the reader with whole files. {@code -Dkindling.files=N} makes it N times as long. */
class PagesTest {
  private static final int SCALE = Integer.getInteger("kindling.files", 1);
  private static final String BATCH = "spark.sql.parquet.columnarReaderBatchSize";
  private static final String IGNORE_DAMAGE = "spark.sql.files.ignoreCorruptFiles";
  private static final ParquetFileFormat OWN = new KindlingParquetFormat(true);
  private static final ParquetFileFormat SPARKS = new ParquetFileFormat();

  private final SparkSession session = LocalSpark.session();
  @TempDir private Path folder;

  @Test
  void valuesAreParquetJavasAndRowsAreSparks() throws IOException {
    Path file = folder.resolve("random.parquet");
    int pruned = 0;
    for (int seed = 0; seed < 15 * SCALE; seed++) {
      Random random = new Random(seed * 1_000_003L);
      int rows = 300 + random.nextInt(3000);
      var codec = List.of(UNCOMPRESSED, SNAPPY, ZSTD, GZIP, LZ4_RAW).get(seed % 5);
      RandomFile.write(file, random, rows, codec, seed % 7 == 6);
      List<List<Object>> all = RandomFile.read(file);
      session.conf().set(BATCH, List.of(4096, 2048, 1 + random.nextInt(1500)).get(seed % 3));
      Filter[] filters =
          seed % 2 == 0
              ? new Filter[0]
              : new Filter[] {new Or(range(random, rows), range(random, rows))};

      boolean eager = seed % 4 == 3;
      session.conf().set(IGNORE_DAMAGE, eager);
      Readers readers = Readers.fromNow();
      Reading own = Reading.by(OWN, session, RandomFile.SCHEMA, filters).apply(file);
      if (!eager) {
        Reading.assertPartialReadsAgree(
            Reading.batches(OWN, session, RandomFile.SCHEMA, filters), file, random);
      }
      assertThat(readers.used()).as("seed " + seed).containsExactly("kindling");
      Reading sparks = Reading.by(SPARKS, session, RandomFile.SCHEMA, filters).apply(file);
      assertThat(own.error()).isNull();
      assertSameStart(own, sparks, "seed " + seed);
      if (sparks.error() != null) {
        // Spark cannot read byte streams, nor skip a decimal that is stored as a prefix and a rest.
        assertThat(sparks.error()).contains("SparkUnsupportedOperationException");
        assertThat(own.rows()).hasSizeGreaterThanOrEqualTo(filters.length == 0 ? rows : 0);
      } else if (eager) {
        assertThat(own.batches()).isEqualTo(sparks.batches());
      } else {
        assertThat(own.rows()).hasSameSizeAs(sparks.rows());
      }
      for (List<Object> row : own.rows()) {
        assertThat((Object) row).isEqualTo(all.get(((Double) row.getFirst()).intValue()));
      }
      pruned += own.rows().size() < rows ? 1 : 0;
    }
    assertThat(pruned).isGreaterThan(3);
  }

  @Test
  void damagedPagesGiveSparksRowsAndSparksError() throws IOException {
    Path file = folder.resolve("damaged.parquet");
    session.conf().set(BATCH, 100);
    var lazy = Reading.by(OWN, session, RandomFile.SCHEMA);
    session.conf().set(IGNORE_DAMAGE, true);
    var eager = Reading.by(OWN, session, RandomFile.SCHEMA);
    var sparks = Reading.by(SPARKS, session, RandomFile.SCHEMA);
    Set<String> errors = new HashSet<>();
    int handedOverLate = 0;
    for (int seed = 0; seed < 4 * SCALE; seed++) {
      Random random = new Random(seed * 1_000_003L);
      RandomFile.write(
          file, random, 300, List.of(UNCOMPRESSED, SNAPPY, UNCOMPRESSED, ZSTD).get(seed % 4));
      byte[] sound = Files.readAllBytes(file);
      int footer = ByteBuffer.wrap(sound).order(ByteOrder.LITTLE_ENDIAN).getInt(sound.length - 8);
      for (int trial = 0; trial < 40; trial++) {
        byte[] damaged = sound.clone();
        // Small numbers, so that a damaged length does not make Spark's reader ask for gigabytes.
        damaged[random.nextInt(sound.length - footer - 8)] ^= (byte) (1 + random.nextInt(7));
        Files.write(file, damaged);
        if (levelsEndEarly(file)) {
          continue;
        }
        Reading expected = sparks.apply(file);
        String what = "seed " + seed + ", trial " + trial;
        assertSame(eager.apply(file), expected, what);
        Reading late = lazy.apply(file);
        assertSameStart(late, expected, what);
        if (expected.error() == null) {
          assertThat(late.error()).as(what).isNull();
          assertThat(late.rows()).as(what).hasSameSizeAs(expected.rows());
        } else if (!expected.error().equals(late.error())) {
          // Thrown from a vector, where Spark's scan cannot add the file's name.
          assertThat(late.error()).as(what).contains("FAILED_READ_FILE", "damaged.parquet");
        }
        errors.add(expected.error());
        handedOverLate += expected.error() != null && !expected.rows().isEmpty() ? 1 : 0;
      }
    }
    assertThat(errors).hasSizeGreaterThan(5);
    assertThat(handedOverLate).isPositive();
  }

  @Test
  void aChunkHasOneDictionaryUntilItsPlainPagesBegin() throws IOException {
    Path table = folder.resolve("table");
    session
        .range(0, 6000, 1, 1)
        .selectExpr("CAST(IF(id < 2500, id % 3, id) AS STRING) AS s")
        .write()
        .option("parquet.page.row.count.limit", 500)
        .option("parquet.dictionary.page.size", 1000)
        .parquet(table.toString());
    session.conf().set(BATCH, 1024);
    List<Object> dictionaries = new ArrayList<>();
    try (var files = Files.newDirectoryStream(table, "part-*.parquet")) {
      Reading.batches(OWN, session, new StructType().add("s", "string"))
          .apply(files.iterator().next())
          .foreach(
              batch ->
                  dictionaries.add(
                      Reading.unwrap(batch).column(0).load() instanceof DictionaryVector it
                          ? it.entries()
                          : ""));
    }
    Object first = dictionaries.getFirst();
    assertThat(first).isNotEqualTo("");
    assertThat(dictionaries)
        .containsExactly(first, first, first, first, first, "", "", "", "", "", "", "");
  }

  @Test
  void sparksReaderIsSetUpAsSparkSetsItUp() {
    Configuration sparks = new Configuration(false);
    StructType schema = RandomFile.SCHEMA;
    SPARKS.buildReaderWithPartitionValues(
        session,
        schema,
        new StructType(),
        schema,
        Scala.seq(List.of()),
        Scala.map(Map.of(FileFormat.OPTION_RETURNING_BATCH(), "true")),
        sparks);
    Configuration own = new Configuration(false);
    Scan.describe(session.sessionState().conf(), own);
    Scan.describe(schema, own);
    assertThat(own.getPropsWithPrefix("")).isNotEmpty().isEqualTo(sparks.getPropsWithPrefix(""));
  }

  /** Spark's reader never returns from a page whose levels are too few. */
  private static boolean levelsEndEarly(Path file) {
    try {
      RandomFile.read(file);
      return false;
    } catch (IOException | RuntimeException e) {
      return String.valueOf(ExceptionUtils.getRootCause(e)).contains("past RLE");
    }
  }

  static Filter range(Random random, int rows) {
    double start = random.nextInt(rows);
    return new And(new GreaterThan("id", start), new LessThan("id", start + rows / 8.0));
  }

  private static void assertSame(Reading own, Reading sparks, String what) {
    assertThat(own.error()).as(what).isEqualTo(sparks.error());
    assertThat(own.batches()).as(what).isEqualTo(sparks.batches());
    assertSameStart(own, sparks, what);
  }

  private static void assertSameStart(Reading own, Reading sparks, String what) {
    for (int row = 0; row < Math.min(own.rows().size(), sparks.rows().size()); row++) {
      if (!own.rows().get(row).equals(sparks.rows().get(row))) {
        assertThat(own.rows().get(row)).as(what).isEqualTo(sparks.rows().get(row));
      }
    }
  }
}
