package dev.kindling.aggregate;

import dev.kindling.kernels.data.Column;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** {@code count}, {@code sum} or {@code avg}: a number of rows, and for the last two a total. */
final class Tally implements Accumulator {
  /** The fields of Spark's buffer. */
  enum Layout {
    COUNT,
    SUM_OR_NULL,
    SUM_AND_IS_EMPTY,
    SUM_AND_COUNT
  }

  private final Layout layout;
  private final @Nullable Total total;
  private long rows;

  Tally(Layout layout, @Nullable Total total) {
    this.layout = layout;
    this.total = total;
  }

  @Override
  public void add(Column values, long[] live, int count) {
    rows += count;
    if (total != null) {
      total.add(values, live, count);
    }
  }

  @Override
  public int write(InternalRow buffer, int field) {
    int next = field;
    if (total != null) {
      total.write(buffer, next++);
    }
    switch (layout) {
      case COUNT, SUM_AND_COUNT -> buffer.setLong(next++, rows);
      case SUM_AND_IS_EMPTY -> buffer.setBoolean(next++, rows == 0);
      case SUM_OR_NULL -> {
        if (rows == 0) {
          buffer.setNullAt(field);
        }
      }
    }
    return next;
  }
}
