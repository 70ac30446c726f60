package dev.kindling.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.types.StructType;

/** What a query gave: its schema and its rows in a fixed order, or its error. */
public record Outcome(String schema, List<String> rows, String error) {
  /** Runs a query. Rows are read in Spark's own form, so that any date and any double is exact. */
  public static Outcome of(Supplier<org.apache.spark.sql.Dataset<Row>> query) {
    try {
      Dataset<Row> frame = (Dataset<Row>) query.get();
      StructType schema = frame.schema();
      InternalRow[] rows = frame.queryExecution().executedPlan().executeCollect();
      List<String> texts = Stream.of(rows).map(row -> text(row, schema)).sorted().toList();
      return new Outcome(schema.toDDL(), texts, null);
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
        assertThat(rows.get(i)).as(what).isEqualTo(expected.rows.get(i));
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

  private static String text(InternalRow row, StructType schema) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < schema.size(); i++) {
      Object value = row.get(i, schema.fields()[i].dataType());
      text.append(value instanceof byte[] bytes ? Arrays.toString(bytes) : plain(value)).append('|');
    }
    return text.toString();
  }

  private static Object plain(Object value) {
    return value instanceof UnsafeArrayData || value instanceof UnsafeRow
        ? value.getClass().getSimpleName() + value.hashCode()
        : value;
  }
}
