package dev.kindling.source.parquet;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import org.apache.parquet.column.Encoding;
import org.jspecify.annotations.Nullable;

/** Decodes booleans, which are a plain bitmap or runs. */
record BooleanDecoder() implements Decoder {
  @Override
  public ValueType type() {
    return ValueType.BOOLEAN;
  }

  @Override
  public Vector dictionary(Bytes page, int count) {
    throw new Declined(Reason.ERROR);
  }

  @Override
  public PageValues page(Encoding encoding, Bytes values) {
    if (encoding != Encoding.PLAIN && encoding != Encoding.RLE) {
      throw new Declined(Reason.ENCODING);
    }
    return new Flags(values, encoding == Encoding.RLE ? Runs.ofBits(values.readSection()) : null);
  }

  private static final class Flags implements PageValues {
    private final Bytes page;
    private final @Nullable Runs runs;
    private long[] values = {};

    /** The index of the value that the runs are at. */
    private int position;

    Flags(Bytes page, @Nullable Runs runs) {
      this.page = page;
      this.runs = runs;
    }

    @Override
    public Vector decode(int first, Validity rows) {
      int count = rows.values();
      long[] bits = new long[Bits.words(count)];
      if (runs != null) {
        runs.skip(first - position);
        runs.readBits(bits, 0, count);
        position = first + count;
      } else {
        Declined.unless((long) first + count <= (long) page.remaining() * Byte.SIZE);
        Bitmaps.copy(page.data(), (long) page.position() * Byte.SIZE + first, bits, 0, count);
      }
      values = PageValues.room(values, rows.rows());
      for (int i = 0; i < count; i++) {
        values[i] = (bits[i >>> 6] >>> i) & 1;
      }
      rows.spread(values);
      return new FlatVector(ValueType.BOOLEAN, rows.rows(), values, rows.bits());
    }
  }
}
