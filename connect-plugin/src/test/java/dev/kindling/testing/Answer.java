package dev.kindling.testing;

import java.util.List;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.classic.SparkSession;

/** What a query gives, in a form that tests compare. */
public final class Answer {
  private Answer() {}

  /** The sorted rows, or {@code raises} with the error's condition, and then its message. */
  public static List<String> of(SparkSession session, String sql) {
    SparkSession.setActiveSession(session);
    try {
      return session.sql(sql).collectAsList().stream().map(Row::toString).sorted().toList();
    } catch (Exception e) { // Scala throws checked exceptions unannounced.
      if (e instanceof SparkThrowable error) {
        return List.of("raises " + error.getCondition(), String.valueOf(e.getMessage()));
      }
      throw e;
    }
  }
}
