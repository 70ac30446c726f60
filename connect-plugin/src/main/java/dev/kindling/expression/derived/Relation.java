package dev.kindling.expression.derived;

import dev.kindling.spark.Utf8;
import org.apache.spark.unsafe.types.UTF8String;

/** A test of two strings by their bytes. */
public enum Relation {
  EQUAL,
  LESS,
  GREATER,
  AT_MOST,
  AT_LEAST,
  STARTS_WITH,
  ENDS_WITH,
  CONTAINS;

  boolean holds(UTF8String x, UTF8String y) {
    return switch (this) {
      case EQUAL -> x.binaryEquals(y);
      case LESS -> x.binaryCompare(y) < 0;
      case GREATER -> x.binaryCompare(y) > 0;
      case AT_MOST -> x.binaryCompare(y) <= 0;
      case AT_LEAST -> x.binaryCompare(y) >= 0;
      case STARTS_WITH -> x.startsWith(y);
      case ENDS_WITH -> x.endsWith(y);
      case CONTAINS -> Utf8.find(x, y, 0) >= 0;
    };
  }
}
