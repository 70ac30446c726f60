package dev.kindling.testing;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.classic.SparkSession;

/** What a query gives, in a form that tests compare. */
public final class Answer {
  private Answer() {}

  /**
   * The rows, or {@code raises} with the error's condition, and then its message. Rows keep the
   * order of an {@code ORDER BY}, and are sorted by their text wherever it is seen to leave a tie.
   */
  public static List<String> of(SparkSession session, String sql) {
    SparkSession.setActiveSession(session);
    try {
      Dataset<Row> query = session.sql(sql);
      List<Row> rows = new ArrayList<>(query.collectAsList());
      if (RowOrder.isFixed(query)) {
        RowOrder.keyColumns(query).ifPresent(keys -> sortTies(rows, keys));
      } else {
        sortTies(rows, List.of());
      }
      return rows.stream().map(Row::toString).toList();
    } catch (Exception e) { // Scala throws checked exceptions unannounced.
      if (e instanceof SparkThrowable error) {
        return List.of("raises " + error.getCondition(), String.valueOf(e.getMessage()));
      }
      throw e;
    }
  }

  private static void sortTies(List<Row> rows, List<Integer> keys) {
    for (int start = 0, end = 0; start < rows.size(); start = end) {
      while (end < rows.size() && tie(rows.get(start), rows.get(end), keys)) {
        end++;
      }
      rows.subList(start, end).sort(Comparator.comparing(Row::toString));
    }
  }

  private static boolean tie(Row a, Row b, List<Integer> keys) {
    return keys.stream().allMatch(key -> Objects.deepEquals(a.get(key), b.get(key)));
  }
}
