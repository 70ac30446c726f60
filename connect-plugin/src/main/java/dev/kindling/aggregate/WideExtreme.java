package dev.kindling.aggregate;

import dev.kindling.columns.Values;
import java.math.BigDecimal;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;

/** {@code min} or {@code max} of decimals that may need more than 64 bits. */
final class WideExtreme implements Accumulator {
  /** A {@link BigDecimal} of 38 digits on the heap, with its reference. */
  static final int DECIMAL_BYTES = 120;

  private final DecimalType type;
  private final int better;
  private @Nullable BigDecimal[] best = {};

  WideExtreme(DecimalType type, boolean greatest) {
    this.type = type;
    better = greatest ? 1 : -1;
  }

  @Override
  public void resize(int groups) {
    best = Arrays.copyOf(best, groups);
  }

  @Override
  public int bytesPerGroup() {
    return DECIMAL_BYTES;
  }

  @Override
  public void add(Values values, Rows live) {
    int[] rows = live.list();
    for (int i = 0; i < live.count; i++) {
      BigDecimal value = values.decimal(rows[i], type.scale());
      BigDecimal current = best[live.groups[i]];
      if (current == null || Integer.signum(value.compareTo(current)) == better) {
        best[live.groups[i]] = value;
      }
    }
  }

  @Override
  public void write(int group, UnsafeRowWriter row, int field) {
    Fields.write(row, field, best[group], type);
  }
}
