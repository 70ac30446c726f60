package dev.kindling.kernels.vector;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Column;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A run of another vector's rows. */
final class SlicedVector extends LazyVector {
  private final Vector source;
  private final int from;

  SlicedVector(Vector source, int from, int rows) {
    super(source.type(), rows);
    this.source = source;
    this.from = from;
  }

  @Override
  protected Vector decode() {
    return switch (source) {
      case FlatVector flat -> {
        long[] high = flat.high();
        yield new FlatVector(
            type(), size(), run(flat.values()), high == null ? null : run(high), runOfValidity());
      }
      case BytesVector bytes ->
          new BytesVector(
              size(), bytes.data(), run(bytes.starts()), run(bytes.lengths()), runOfValidity());
      case DictionaryVector dictionary ->
          new DictionaryVector(
              dictionary.entries(), size(), run(dictionary.ids()), runOfValidity());
      case LazyVector lazy -> lazy.gather(Selection.range(from, size()));
    };
  }

  @Override
  public Vector gather(Selection selection) {
    return isLoaded() ? load().gather(selection) : source.gather(selection.shifted(from));
  }

  @Override
  public boolean read(int first, int rows, Column into) {
    return source.read(from + first, rows, into);
  }

  private long[] run(long[] values) {
    return from == 0 ? values : Arrays.copyOfRange(values, from, from + size());
  }

  private int[] run(int[] values) {
    return from == 0 ? values : Arrays.copyOfRange(values, from, from + size());
  }

  private long @Nullable [] runOfValidity() {
    long[] valid = source.validity();
    if (valid == null || from == 0) {
      return valid;
    }
    long[] run = new long[Bits.words(size())];
    Bits.copy(valid, from, size(), run);
    return run;
  }
}
