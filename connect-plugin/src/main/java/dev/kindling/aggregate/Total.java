package dev.kindling.aggregate;

import dev.kindling.kernels.data.Column;
import org.apache.spark.sql.catalyst.InternalRow;

/** The running sum inside {@code sum} and {@code avg}. It starts at zero. */
sealed interface Total permits IntegerTotal, DoubleTotal {
  void add(Column values, long[] live, int count);

  void write(InternalRow buffer, int field);
}
