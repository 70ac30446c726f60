package dev.kindling.bench.engines;

import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A query and what becomes of its rows.
 *
 * @param arguments the values of its named parameters
 * @param discarded whether the rows go to the {@code noop} format instead of to the client
 * @param output if not null, each engine writes the rows as Parquet, to a folder of its name there
 */
public record Query(
    String sql, Map<String, Integer> arguments, boolean discarded, @Nullable Path output) {
  public static Query collect(String sql) {
    return new Query(sql, Map.of(), false, null);
  }

  public static Query discard(String sql) {
    return new Query(sql, Map.of(), true, null);
  }

  public static Query write(String sql, Path output) {
    return new Query(sql, Map.of(), false, output);
  }

  /** The schema, the count and a checksum of the rows in a folder, whatever their order. */
  public static Query checksum(Path parquet) {
    return collect(
        """
        SELECT any_value(typeof(struct(*))), count(*), sum(CAST(xxhash64(*) AS DECIMAL(19)))
        FROM parquet.`%s`\
        """
            .formatted(parquet.toString().replace("`", "``")));
  }

  /** Whether it has a table's name as a word. */
  public boolean reads(String table) {
    return mentions(table).find();
  }

  /** The same query over another table. */
  public Query reading(String table, String insteadOf) {
    return new Query(mentions(insteadOf).replaceAll(table), arguments, discarded, output);
  }

  public Query bind(String parameter, int value) {
    return new Query(sql, Map.of(parameter, value), discarded, output);
  }

  private Matcher mentions(String table) {
    return Pattern.compile("\\b" + table + "\\b").matcher(sql);
  }
}
