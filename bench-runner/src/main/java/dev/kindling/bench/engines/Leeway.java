package dev.kindling.bench.engines;

import dev.kindling.cli.compare.ResultOrder;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser;

/**
 * How far two right answers to a query may differ, as its text shows.
 *
 * @param sortedBy the columns of its {@code ORDER BY}, up to the first key that it does not return
 * @param limit the number of rows at which a limit may have cut through a tie, or -1
 * @param sumsFloats whether a floating value may be a sum, whose rounding depends on its order
 */
record Leeway(List<Integer> sortedBy, int limit, boolean sumsFloats) {
  private static final Pattern SUM =
      Pattern.compile("(?i)\\b(sum|avg|stddev\\w*|var\\w*|covar\\w*|corr)\\s*\\(");

  static Leeway of(String sql, List<String> columns) {
    ResultOrder order = ResultOrder.of(new CatalystSqlParser().parsePlan(sql), columns);
    boolean allKeysReturned = !order.sortedBy().isEmpty() && order.hiddenKeys() == 0;
    return new Leeway(
        order.sortedBy(), allKeysReturned ? order.limit() : -1, SUM.matcher(sql).find());
  }
}
