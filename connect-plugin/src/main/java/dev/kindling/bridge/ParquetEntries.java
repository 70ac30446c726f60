package dev.kindling.bridge;

import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.VectorBuilder;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.apache.parquet.column.Dictionary;
import org.apache.spark.sql.execution.datasources.parquet.ParquetDictionary;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.jspecify.annotations.Nullable;

/** Copies the string dictionaries of Spark's Parquet reader, once for each column chunk. */
final class ParquetEntries {
  // Spark tells whether its vector has a dictionary, but not its size, or when it is another one.
  private static final VarHandle OF_VECTOR =
      dictionaryField(
          WritableColumnVector.class, org.apache.spark.sql.execution.vectorized.Dictionary.class);
  private static final VarHandle OF_WRAPPER =
      dictionaryField(ParquetDictionary.class, Dictionary.class);

  private @Nullable Dictionary copied;
  private @Nullable BytesVector entries;

  /** Null if the vector has no such dictionary, or an empty one. */
  @SuppressWarnings("ReferenceEquality")
  @Nullable BytesVector of(WritableColumnVector vector) {
    if (!vector.hasDictionary()
        || !((Object) OF_VECTOR.get(vector) instanceof ParquetDictionary wrapper)) {
      return null;
    }
    Dictionary dictionary = (Dictionary) OF_WRAPPER.get(wrapper);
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

  private static VarHandle dictionaryField(Class<?> owner, Class<?> type) {
    try {
      return MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
          .findVarHandle(owner, "dictionary", type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(owner.getName() + " has no dictionary field", e);
    }
  }
}
