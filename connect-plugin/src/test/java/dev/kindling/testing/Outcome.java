package dev.kindling.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.types.StructType;

/** What a query gave: its schema and its rows, or its error. */
public record Outcome(StructType schema, List<UnsafeRow> rows, String error) {
  /** Runs a query. Rows are read in Spark's own form, so that any date and any double is exact. */
  public static Outcome of(Supplier<org.apache.spark.sql.Dataset<Row>> query) {
    try {
      Dataset<Row> frame = (Dataset<Row>) query.get();
      List<UnsafeRow> rows =
          Stream.of(frame.queryExecution().executedPlan().executeCollect())
              .map(UnsafeRow.class::cast)
              .sorted(Comparator.comparing(UnsafeRow::getBytes, Arrays::compare))
              .toList();
      return new Outcome(frame.schema(), rows, null);
    } catch (Exception e) {
      return new Outcome(null, List.of(), condition(e));
    }
  }

  public static Outcome of(SparkSession session, String sql) {
    SparkSession.setActiveSession(session);
    return of(() -> session.sql(sql));
  }

  /** Fails with the first difference alone: a whole table would drown it. */
  public void assertSameAs(Outcome expected, String what) {
    assertThat(error).as(what).isEqualTo(expected.error);
    assertThat(schema).as(what).isEqualTo(expected.schema);
    for (int i = 0; i < Math.min(rows.size(), expected.rows.size()); i++) {
      if (!rows.get(i).equals(expected.rows.get(i))) {
        assertThat(text(rows.get(i))).as(what).isEqualTo(text(expected.rows.get(i)));
      }
    }
    assertThat(rows.size()).as(what).isEqualTo(expected.rows.size());
  }

  public static String condition(Throwable error) {
    String found = null;
    Throwable last = error;
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      if (cause instanceof SparkThrowable spark && spark.getCondition() != null) {
        found = spark.getCondition();
      }
      last = cause;
    }
    return found != null ? found : last.toString();
  }

  private String text(UnsafeRow row) {
    return row.toSeq(schema).mkString("|");
  }
}
