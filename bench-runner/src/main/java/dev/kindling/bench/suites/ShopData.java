package dev.kindling.bench.suites;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.io.Resources;
import dev.kindling.bench.engines.Answer;
import dev.kindling.bench.engines.Engine;
import dev.kindling.bench.engines.Query;
import dev.kindling.bench.engines.SparkEngine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The tables of a made-up web shop, and the files of queries over them. */
final class ShopData {
  private static final Pattern NAMED = Pattern.compile("(?ms)^-- name: (\\w+)\\R(.*?);$");
  private static final Pattern SCALED = Pattern.compile("\\{(\\d+)}");

  /** The size for which {@code tables.sql} gives its numbers. */
  private static final long USUAL_VISITS = 4_000_000;

  private ShopData() {}

  /** The visits that go with the size of the other suites' tables. */
  static long visits(Options options) {
    return options.largeRows() / 5;
  }

  /** The statements of a file such as {@code reports}, by name. */
  static SequencedMap<String, String> statements(String file) {
    SequencedMap<String, String> statements = new LinkedHashMap<>();
    try {
      String path = "/dev/kindling/bench/shop/" + file + ".sql";
      Matcher named =
          NAMED.matcher(Resources.toString(Resources.getResource(ShopData.class, path), UTF_8));
      while (named.find()) {
        statements.put(named.group(1), named.group(2));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return statements;
  }

  /** Gives the engines the tables that a query reads. Stock Spark writes each on first use. */
  static Query withTables(Bench bench, Query query, List<Engine> engines)
      throws IOException, InterruptedException {
    long visits = visits(bench.options());
    for (Map.Entry<String, String> table : statements("tables").entrySet()) {
      String name = table.getKey();
      if (query.reads(name)) {
        Query select = Query.collect(scaled(table.getValue(), visits));
        String format = name.matches(".*_(csv|json)") ? name.replaceAll(".*_", "") : "parquet";
        Path folder =
            Dataset.stored(
                bench,
                "shop-" + visits,
                name,
                to -> bench.fleet().stock().save(select, format, to));
        for (Engine engine : engines) {
          if (format.equals("parquet")) {
            engine.view(name, folder);
          } else {
            ((SparkEngine) engine).textView(name, format, schema(engine, select), folder);
          }
        }
      }
    }
    return query;
  }

  private static String scaled(String select, long visits) {
    return SCALED
        .matcher(select)
        .replaceAll(size -> Long.toString(Long.parseLong(size.group(1)) * visits / USUAL_VISITS));
  }

  private static String schema(Engine engine, Query select) {
    return engine.run(Query.collect("DESCRIBE QUERY " + select.sql())).rows().stream()
        .map(column -> text(column.get(0)) + " " + text(column.get(1)))
        .collect(joining(", "));
  }

  private static String text(Answer.Cell cell) {
    return ((Answer.Text) cell).value();
  }
}
