package dev.kindling.kernels.vector;

import dev.kindling.kernels.data.Column;
import org.jspecify.annotations.Nullable;

/**
 * Values that are decoded, or gathered, only when they are first read. A subclass overrides {@link
 * #read} and {@link #gather} where it can serve them without decoding every row.
 */
public abstract non-sealed class LazyVector implements Vector {
  private final ValueType type;
  private final int size;
  private @Nullable Vector loaded;

  protected LazyVector(ValueType type, int size) {
    this.type = type;
    this.size = size;
  }

  /** All rows. It is called at most once, unless it throws. */
  protected abstract Vector decode();

  protected final boolean isLoaded() {
    return loaded != null;
  }

  @Override
  public final Vector load() {
    if (loaded == null) {
      loaded = decode().load();
    }
    return loaded;
  }

  @Override
  public final ValueType type() {
    return type;
  }

  @Override
  public final int size() {
    return size;
  }

  @Override
  public long @Nullable [] validity() {
    return load().validity();
  }

  @Override
  public final FlatVector flat() {
    return load().flat();
  }

  @Override
  public final BytesVector bytes() {
    return load().bytes();
  }

  @Override
  public Vector gather(Selection selection) {
    return load().gather(selection);
  }

  @Override
  public boolean read(int from, int rows, Column into) {
    return load().read(from, rows, into);
  }
}
