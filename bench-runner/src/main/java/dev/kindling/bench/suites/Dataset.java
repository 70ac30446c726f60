package dev.kindling.bench.suites;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.ColumnType;
import io.trino.tpch.TpchColumnType;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A generated table, kept as one Parquet file that stock Spark writes on first use.
 *
 * @param set the benchmark and scale that it belongs to, which names its folder
 * @param lines its rows, with {@code |} between the fields
 */
record Dataset(String set, String table, String schema, Supplier<Stream<String>> lines) {
  /** Part of each folder's name. Raise it when the data changes. */
  private static final int VERSION = 1;

  /** Makes a folder of Parquet files. Whatever it leaves beside the folder is deleted. */
  interface TableWriter {
    void write(Path folder) throws IOException, InterruptedException;
  }

  static Dataset tpch(TpchTable<?> table, String scale) {
    return new Dataset(
        "tpch-" + scale,
        table.getTableName(),
        table.getColumns().stream()
            .map(column -> column.getColumnName() + " " + sqlType(column.getType()))
            .collect(joining(", ")),
        () ->
            Streams.stream(table.createGenerator(Double.parseDouble(scale), 1, 1))
                .map(TpchEntity::toLine)
                .map(line -> line.substring(0, line.lastIndexOf('|'))));
  }

  static Dataset tpcds(Table table, String scale) {
    Session session =
        Session.getDefaultSession().withScale(Double.parseDouble(scale)).withTable(table);
    return new Dataset(
        "tpcds-" + scale,
        table.getName(),
        Arrays.stream(table.getColumns())
            .map(column -> column.getName() + " " + sqlType(column.getType()))
            .collect(joining(", ")),
        // Each step gives the table's own row first, and then any of its child table.
        () ->
            Streams.stream(Results.constructResults(table, session))
                .map(rows -> rows.getFirst().stream().map(value -> Objects.toString(value, "")))
                .map(fields -> fields.collect(joining("|"))));
  }

  /** The same columns, and no rows. */
  Dataset emptied() {
    return new Dataset(set, table + "_empty", schema, Stream::empty);
  }

  /** The folder with its Parquet file. */
  Path parquet(Bench bench) throws IOException, InterruptedException {
    return stored(
        bench,
        set,
        table,
        folder -> {
          Path text = folder.resolveSibling("rows");
          MoreFiles.asCharSink(text, UTF_8).writeLines(lines.get(), "\n");
          bench.fleet().stock().convert(text, schema, folder);
        });
  }

  /** A table's folder, which is written on first use and appears only when it is complete. */
  static Path stored(Bench bench, String set, String table, TableWriter writer)
      throws IOException, InterruptedException {
    Path parent = Files.createDirectories(cacheFolder().resolve(set));
    Path folder = parent.resolve(table);
    if (!Files.exists(folder)) {
      bench.say("  generating " + set + " " + table);
      Path scratch = Files.createTempDirectory(parent, "partial");
      try {
        writer.write(scratch.resolve(table));
        Files.move(scratch.resolve(table), folder);
      } finally {
        MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    }
    return folder;
  }

  /** Outside the checkout, since every commit measures the same data. */
  private static Path cacheFolder() {
    String xdg = System.getenv("XDG_CACHE_HOME");
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    Path caches = xdg == null || xdg.isEmpty() ? Path.of(home, ".cache") : Path.of(xdg);
    return caches.toAbsolutePath().resolve("kindling/bench-data/v" + VERSION);
  }

  private static String sqlType(TpchColumnType type) {
    return switch (type.getBase()) {
      case IDENTIFIER -> "bigint";
      case INTEGER -> "int";
      case DATE -> "date";
      case DOUBLE -> "decimal(12, 2)";
      case VARCHAR -> "string";
    };
  }

  private static String sqlType(ColumnType type) {
    return switch (type.getBase()) {
      case IDENTIFIER -> "bigint";
      case INTEGER -> "int";
      case DATE -> "date";
      case DECIMAL ->
          "decimal(%s, %s)"
              .formatted(type.getPrecision().orElseThrow(), type.getScale().orElseThrow());
      case VARCHAR, CHAR, TIME -> "string";
    };
  }
}
