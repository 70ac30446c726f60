package dev.kindling.aggregate;

import java.io.Serializable;
import org.apache.spark.sql.types.DataType;

/** Where a grouping key comes from. */
public sealed interface Key extends Serializable {
  /** An output of the kernel. */
  record Computed(int output, DataType type) implements Key {}

  /** A column of the input that is a string with the binary collation. */
  record Text(int column) implements Key {}
}
