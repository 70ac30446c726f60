package dev.kindling.parquet;

import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.vectorized.ColumnVector;

/** Decodes strings and binary values. */
final class BytesDecoder extends DictionaryDecoder {
  private final Strings values;
  private final BytesVector plain;
  private BytesVector encoded;
  private Strings dictionary = new Strings(0);

  BytesDecoder(DataType type, int capacity) {
    super(capacity);
    values = new Strings(capacity);
    plain = new BytesVector(type, validity, values, null);
    encoded = plain;
  }

  @Override
  void readDictionary(Bytes page, int count) {
    dictionary = new Strings(count);
    dictionary.read(page, 0, count);
    encoded =
        plain.dataType() instanceof StringType type
            ? new DictionaryVector(type, validity, dictionary, ids)
            : new BytesVector(plain.dataType(), validity, dictionary, ids);
  }

  @Override
  void readPlain(Bytes page, int at, int count) {
    values.read(page, at, count);
  }

  @Override
  void skipPlain(Bytes page, int count) {
    for (int i = 0; i < count; i++) {
      page.readSection();
    }
  }

  @Override
  void lookUp(int at, int count) {
    values.lookUp(dictionary, ids, at, count);
  }

  @Override
  ColumnVector idVector() {
    return encoded;
  }

  @Override
  ColumnVector plainVector() {
    values.spread(validity);
    return plain;
  }
}
