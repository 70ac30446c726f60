package dev.kindling.columns;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Column;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.apache.spark.sql.execution.vectorized.Dictionary;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.jspecify.annotations.Nullable;

/** Numbers a block's strings by their dictionary, wherever a vector has one. */
public final class Dictionaries {
  /** A view on other vectors, which has a dictionary when they do. */
  public interface View {
    /** As {@link Dictionaries#readIds}, for all its rows. */
    @Nullable Object readIds(Column into);
  }

  /** Spark tells whether its vector has a dictionary, but not when that is another one. */
  private static final VarHandle SPARKS_DICTIONARY = sparksDictionary();

  private Dictionaries() {}

  /**
   * Writes ids and validity to an INT column; a null row's id means nothing, but is not negative.
   *
   * @return null if there is no dictionary. While it is the same object, rows with the same id have
   *     the same string.
   */
  public static @Nullable Object readIds(ColumnVector vector, int from, int rows, Column into) {
    return switch (vector) {
      case DictionarySource source -> {
        source.readIds(from, rows, into);
        yield source.dictionaryIdentity();
      }
      case View view -> view.readIds(into);
      case WritableColumnVector sparks when sparks.hasDictionary() -> {
        Blocks.readValidity(sparks, from, rows, into.valid());
        WritableColumnVector source = sparks.getDictionaryIds();
        int[] ids = into.ints();
        for (int row = 0; row < rows; row++) {
          ids[row] = Bits.get(into.valid(), row) ? source.getDictId(from + row) : 0;
        }
        yield SPARKS_DICTIONARY.get(sparks);
      }
      default -> null;
    };
  }

  /** Whether the vector is sure to have a dictionary. */
  public static boolean isDirect(ColumnVector vector) {
    return vector instanceof DictionarySource
        || (vector instanceof WritableColumnVector sparks && sparks.hasDictionary());
  }

  private static VarHandle sparksDictionary() {
    try {
      return MethodHandles.privateLookupIn(WritableColumnVector.class, MethodHandles.lookup())
          .findVarHandle(WritableColumnVector.class, "dictionary", Dictionary.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Spark's column vector has no dictionary field", e);
    }
  }
}
