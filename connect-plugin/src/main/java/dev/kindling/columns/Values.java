package dev.kindling.columns;

import dev.kindling.kernels.data.Column;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.apache.spark.sql.types.Decimal;
import org.jspecify.annotations.Nullable;

/**
 * One block of a computed column.
 *
 * @param objects the rows' values, in place of the lanes', if Spark computed them and lanes cannot
 *     hold them all: strings, and decimals past 64 bits. The validity is still that of the lanes.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Values(Column lanes, Object @Nullable [] objects) {
  /** A row of a decimal column that is not null. */
  public BigDecimal decimal(int row, int scale) {
    return objects == null
        ? BigDecimal.valueOf(lanes.longs()[row], scale)
        : ((Decimal) objects[row]).toJavaBigDecimal().setScale(scale, RoundingMode.HALF_UP);
  }
}
