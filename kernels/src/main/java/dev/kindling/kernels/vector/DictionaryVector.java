package dev.kindling.kernels.vector;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.data.Column;
import org.jspecify.annotations.Nullable;

/**
 * Rows as ids of entries. A constant is a dictionary of one entry.
 *
 * <p>The entries never change and are never reused, so they may be kept past their batch, and what
 * has been computed for an id holds for as long as they are the same object. Only this vector's own
 * validity says which rows are null. A null row's id is in range, and means nothing.
 */
public final class DictionaryVector implements Vector {
  private static final int[] FIRST_ENTRY = new int[Batch.MAX_ROWS];
  private static final long[] NO_ROWS = new long[Block.WORDS];

  private final Vector entries;
  private final int size;
  private final int[] ids;
  private final long @Nullable [] validity;
  private @Nullable Vector decoded;

  /** The entries are a {@link FlatVector} or a {@link BytesVector}, of one entry at least. */
  public DictionaryVector(Vector entries, int size, int[] ids, long @Nullable [] validity) {
    if (!(entries instanceof FlatVector || entries instanceof BytesVector)) {
      throw new IllegalArgumentException("a dictionary's entries must be plain values");
    }
    this.entries = entries;
    this.size = size;
    this.ids = ids;
    this.validity = validity;
  }

  /** The first of the entries, null or not, in each of at most {@link Batch#MAX_ROWS} rows. */
  public static DictionaryVector constant(Vector entries, int size) {
    return new DictionaryVector(entries, size, FIRST_ENTRY, entries.isNull(0) ? NO_ROWS : null);
  }

  /** At most {@link Batch#MAX_ROWS} nulls. */
  public static DictionaryVector nulls(ValueType type, int size) {
    VectorBuilder entry = new VectorBuilder(type);
    entry.appendNull();
    return constant(entry.build(), size);
  }

  public Vector entries() {
    return entries;
  }

  public int[] ids() {
    return ids;
  }

  @Override
  public ValueType type() {
    return entries.type();
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public long @Nullable [] validity() {
    return validity;
  }

  @Override
  public FlatVector flat() {
    return decode().flat();
  }

  @Override
  public BytesVector bytes() {
    return decode().bytes();
  }

  @Override
  public DictionaryVector gather(Selection selection) {
    return new DictionaryVector(
        entries, selection.count(), selection.gather(ids), selection.gatherBits(validity));
  }

  @Override
  public boolean read(int from, int rows, Column into) {
    if (into.lane() == type().lane()) {
      FlatVector values = entries.flat();
      if (values.high() != null) {
        return gather(Selection.range(from, rows)).flat().read(0, rows, into);
      }
      LaneConversions.fill(type(), values.values(), ids, from, rows, into);
    }
    Bits.copy(validity, from, rows, into.valid());
    return true;
  }

  private Vector decode() {
    if (decoded == null) {
      Selection rows = new Selection(ids, size);
      if (entries instanceof BytesVector bytes) {
        decoded =
            new BytesVector(
                size,
                bytes.data(),
                rows.gather(bytes.starts()),
                rows.gather(bytes.lengths()),
                validity);
      } else {
        FlatVector flat = entries.flat();
        long[] high = flat.high();
        decoded =
            new FlatVector(
                type(),
                size,
                rows.gather(flat.values()),
                high == null ? null : rows.gather(high),
                validity);
      }
    }
    return decoded;
  }
}
