package dev.kindling.bridge;

import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.VectorBuilder;
import dev.kindling.spark.ParquetDictionaries;
import org.apache.parquet.column.Dictionary;
import org.apache.spark.sql.execution.datasources.parquet.ParquetDictionary;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.jspecify.annotations.Nullable;

/** Copies the string dictionaries of Spark's Parquet reader, once for each column chunk. */
final class ParquetEntries {
  private @Nullable Dictionary copied;
  private @Nullable BytesVector entries;

  /** Null if the vector has no such dictionary, or an empty one. */
  @SuppressWarnings("ReferenceEquality")
  @Nullable BytesVector of(WritableColumnVector vector) {
    ParquetDictionary wrapper = ParquetDictionaries.of(vector);
    if (wrapper == null) {
      return null;
    }
    Dictionary dictionary = ParquetDictionaries.unwrap(wrapper);
    if (dictionary != copied) {
      VectorBuilder builder = new VectorBuilder(ValueType.BYTES);
      for (int id = 0; id <= dictionary.getMaxId(); id++) {
        byte[] entry = wrapper.decodeToBinary(id);
        builder.appendBytes(entry, 0, entry.length);
      }
      entries = builder.size() == 0 ? null : builder.build().bytes();
      copied = dictionary;
    }
    return entries;
  }
}
