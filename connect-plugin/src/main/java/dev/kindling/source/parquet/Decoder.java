package dev.kindling.source.parquet;

import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import org.apache.parquet.column.Encoding;

/** Decodes the values of one stored type as one SQL type. */
sealed interface Decoder permits BooleanDecoder, BytesDecoder, NumberDecoder {
  ValueType type();

  /** The entries of a dictionary page, which share no array with the file's buffers. */
  Vector dictionary(Bytes page, int count);

  /** The values of a page that holds no dictionary ids. */
  PageValues page(Encoding encoding, Bytes values);

  /**
   * Whether a sound file can hold a value that makes Spark's reader fail, even if nobody reads it.
   */
  default boolean mayOverflow() {
    return false;
  }
}
