package dev.kindling.spark;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.apache.parquet.column.Dictionary;
import org.apache.spark.sql.execution.datasources.parquet.ParquetDictionary;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.jspecify.annotations.Nullable;

/** Spark tells whether its vector has a dictionary, but not its size, or when it is another one. */
public final class ParquetDictionaries {
  private static final VarHandle OF_VECTOR =
      dictionaryField(
          WritableColumnVector.class, org.apache.spark.sql.execution.vectorized.Dictionary.class);
  private static final VarHandle OF_WRAPPER =
      dictionaryField(ParquetDictionary.class, Dictionary.class);

  private ParquetDictionaries() {}

  public static @Nullable ParquetDictionary of(WritableColumnVector vector) {
    return (Object) OF_VECTOR.get(vector) instanceof ParquetDictionary wrapper ? wrapper : null;
  }

  public static Dictionary unwrap(ParquetDictionary wrapper) {
    return (Dictionary) OF_WRAPPER.get(wrapper);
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
