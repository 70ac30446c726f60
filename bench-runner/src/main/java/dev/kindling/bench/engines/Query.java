package dev.kindling.bench.engines;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A query and what becomes of its rows.
 *
 * @param arguments the values of its named parameters
 * @param discarded whether the rows go to the {@code noop} format instead of to the client
 */
public record Query(String sql, Map<String, Integer> arguments, boolean discarded) {
  public static Query collect(String sql) {
    return new Query(sql, Map.of(), false);
  }

  public static Query discard(String sql) {
    return new Query(sql, Map.of(), true);
  }

  /** Whether it has a table's name as a word. */
  public boolean reads(String table) {
    return mentions(table).find();
  }

  /** The same query over another table. */
  public Query reading(String table, String insteadOf) {
    return new Query(mentions(insteadOf).replaceAll(table), arguments, discarded);
  }

  public Query bind(String parameter, int value) {
    return new Query(sql, Map.of(parameter, value), discarded);
  }

  private Matcher mentions(String table) {
    return Pattern.compile("\\b" + table + "\\b").matcher(sql);
  }
}
