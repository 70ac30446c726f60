package dev.kindling.source.parquet;

import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.column.Encoding;
import org.apache.spark.sql.execution.columnar.DOUBLE;
import org.apache.spark.sql.execution.columnar.INT;
import org.apache.spark.sql.execution.columnar.LONG;
import org.jspecify.annotations.Nullable;

/** Decodes any type of a fixed width. */
record NumberDecoder(ValueType type, PlainLayout layout, Conversion conversion) implements Decoder {
  @Override
  public Vector dictionary(Bytes page, int count) {
    return page(Encoding.PLAIN, page, count).decode(0, new Validity(null, count));
  }

  @Override
  public PageValues page(Encoding encoding, Bytes values, int capacity) {
    if (encoding != Encoding.PLAIN) {
      throw new Declined(Reason.ENCODING);
    }
    return new Plain(this, values, capacity);
  }

  @Override
  public boolean mayOverflow() {
    return conversion == Conversion.TIMES_1000;
  }

  /** Any value's place can be computed, so a page needs no cursor. */
  private static final class Plain implements PageValues {
    private final ValueType type;
    private final PlainLayout layout;
    private final Conversion conversion;
    private final Bytes page;
    private final int capacity;
    private long @Nullable [] values;

    Plain(NumberDecoder decoder, Bytes page, int capacity) {
      type = decoder.type;
      layout = decoder.layout;
      conversion = decoder.conversion;
      this.page = page;
      this.capacity = capacity;
    }

    @Override
    public Vector decode(int first, Validity rows) {
      int count = rows.values();
      int position = position(first, count);
      if (values == null) {
        values = new long[capacity];
      }
      layout.read(page.data(), position, values, 0, count);
      conversion.apply(values, 0, count);
      rows.spread(values);
      long[] high =
          layout instanceof PlainLayout.WideDecimal wide
              ? wide.readHigh(page.data(), position, count, rows.rows())
              : null;
      if (high != null) {
        rows.spread(high);
      }
      return new FlatVector(type, rows.rows(), values, high, rows.bits());
    }

    @Override
    public @Nullable Vector gather(int first, Validity rows, Selection selection) {
      if (selection.count() > rows.rows() / 2 || layout instanceof PlainLayout.WideDecimal) {
        return null;
      }
      Validity selected = rows.select(selection);
      long[] picked = new long[selection.count()];
      layout.gather(
          page.data(),
          position(first, rows.values()),
          rows.valueIndexes(selection),
          picked,
          selected.values());
      conversion.apply(picked, 0, selected.values());
      selected.spread(picked);
      return new FlatVector(type, picked.length, picked, selected.bits());
    }

    @Override
    public boolean read(int first, int count, Column into) {
      if (conversion != Conversion.NONE
          || layout instanceof PlainLayout.WideDecimal
          || type == ValueType.FLOAT) {
        return false;
      }
      byte[] data = page.data();
      int position = position(first, count);
      switch (into.lane()) {
        case LONG -> layout.read(data, position, into.longs(), 0, count);
        case INT -> stored(position, count).asIntBuffer().get(into.ints(), 0, count);
        case DOUBLE -> stored(position, count).asDoubleBuffer().get(into.doubles(), 0, count);
        case BOOL -> throw new IllegalArgumentException(type + " is not held in bits");
      }
      return true;
    }

    private ByteBuffer stored(int position, int count) {
      return ByteBuffer.wrap(page.data(), position, count * layout.bytes())
          .order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Where a run of values starts, all of which must lie within the page. */
    private int position(int first, int count) {
      Declined.unless(((long) first + count) * layout.bytes() <= page.remaining());
      return page.position() + first * layout.bytes();
    }
  }
}
