package dev.kindling.operator.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.testing.LocalSpark;
import dev.kindling.testing.Outcome;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.io.LocalInputFile;

/**
 * What a write has left in a folder.
 *
 * @param plan the name of the operator that wrote it
 * @param metrics the files, bytes, rows and partitions that the command counted
 */
record Written(Path folder, String plan, List<String> reasons, Map<String, Long> metrics) {
  /** By their names within the folder, with the job's random id left out. */
  Map<String, Path> files() {
    Map<String, Path> files = new TreeMap<>();
    try (Stream<Path> all = Files.walk(folder)) {
      all.filter(Files::isRegularFile)
          .forEach(
              file ->
                  files.put(
                      folder.relativize(file).toString().replaceAll("[0-9a-f-]{36}(?=[-._])", ""),
                      file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return files;
  }

  void assertSameBytesAs(Written sparks) {
    Map<String, Path> own = files();
    assertThat(own.keySet()).isEqualTo(sparks.files().keySet());
    sparks
        .files()
        .forEach(
            (name, file) -> {
              if (name.endsWith(".parquet")) {
                Iterator<String> ours = footer(own.get(name)).iterator();
                footer(file).forEach(line -> assertThat(ours.next()).as(name).isEqualTo(line));
                assertThat(own.get(name)).hasSameBinaryContentAs(file);
              }
            });
    assertThat(metrics).isEqualTo(sparks.metrics);
  }

  /** A line for each column chunk. It shows a difference better than the bytes do. */
  private static List<String> footer(Path file) {
    try {
      byte[] bytes = Files.readAllBytes(file);
      int length = BytesUtils.readIntLittleEndian(bytes, bytes.length - 8);
      var footer = new ByteArrayInputStream(bytes, bytes.length - 8 - length, length);
      return List.of(
          Util.readFileMetaData(footer)
              .toString()
              .replaceAll("offset:\\d+", "")
              .split("ColumnChunk", -1));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** As stock Spark reads them, skipping what the statistics rule out. */
  Outcome rows(String filter) {
    return Outcome.of(() -> LocalSpark.stock().read().parquet(folder.toString()).where(filter));
  }

  List<BlockMetaData> rowGroups() throws IOException {
    Path only =
        files().values().stream().filter(f -> f.toString().endsWith(".parquet")).findAny().get();
    var options = ParquetReadOptions.builder(new PlainParquetConfiguration()).build();
    try (var reader = ParquetFileReader.open(new LocalInputFile(only), options)) {
      return reader.getRowGroups();
    }
  }
}
