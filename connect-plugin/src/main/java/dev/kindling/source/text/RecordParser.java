package dev.kindling.source.text;

import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/** Parses the bytes of an ordinary record. It raises no error: those are for Spark's parser. */
interface RecordParser {
  enum Result {
    ROW,
    /** A pushed filter rejects the record. */
    FILTERED,
    /** It is malformed, or has a form that only Spark's parser knows. */
    UNUSUAL
  }

  /** Whether Spark passes over this line, as it does over a blank one. */
  boolean ignores(byte[] data, int from, int to);

  Result parse(byte[] data, int from, int to);

  /** The required columns after {@link Result#ROW}. They are good until the next record. */
  UnsafeRow row();
}
