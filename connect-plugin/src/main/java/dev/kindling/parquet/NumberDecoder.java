package dev.kindling.parquet;

import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnVector;

/** Decodes any type of a fixed width, each value to a {@code long}. */
final class NumberDecoder extends DictionaryDecoder {
  private final Layout layout;
  private final Conversion conversion;
  private final long[] values;
  private final NumberVector vector;
  private long[] dictionary = {};

  NumberDecoder(DataType type, Layout layout, Conversion conversion, int capacity) {
    super(capacity);
    this.layout = layout;
    this.conversion = conversion;
    values = new long[capacity];
    vector = new NumberVector(type, validity);
  }

  @Override
  void readDictionary(Bytes page, int count) {
    dictionary = new long[count];
    decode(page, dictionary, 0, count);
  }

  @Override
  void readPlain(Bytes page, int at, int count) {
    decode(page, values, at, count);
  }

  @Override
  void skipPlain(Bytes page, int count) {
    page.take((long) count * layout.bytes());
  }

  @Override
  void lookUp(int at, int count) {
    for (int i = at; i < at + count; i++) {
      values[i] = dictionary[ids[i]];
    }
  }

  @Override
  ColumnVector idVector() {
    return vector.show(dictionary, ids);
  }

  @Override
  ColumnVector plainVector() {
    validity.spread(values);
    return vector.show(values, null);
  }

  private void decode(Bytes page, long[] into, int at, int count) {
    layout.read(page.data(), page.take((long) count * layout.bytes()), into, at, count);
    conversion.apply(into, at, at + count);
  }
}
