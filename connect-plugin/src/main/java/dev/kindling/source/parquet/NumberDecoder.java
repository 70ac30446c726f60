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
    return new Plain(this, page).decode(0, new Validity(null, count));
  }

  @Override
  public PageValues page(Encoding encoding, Bytes values) {
    boolean inWords = layout instanceof PlainLayout.Four || layout instanceof PlainLayout.Eight;
    if (encoding == Encoding.PLAIN) {
      return new Plain(this, values);
    }
    if (encoding == Encoding.BYTE_STREAM_SPLIT) {
      return new Plain(this, ByteStreams.interleave(values, layout.bytes()));
    }
    if (encoding == Encoding.DELTA_BINARY_PACKED && inWords) {
      return new Differences(this, values);
    }
    if (encoding == Encoding.DELTA_BYTE_ARRAY && !inWords) {
      PrefixedStrings strings = new PrefixedStrings(values);
      return (first, rows) ->
          new Plain(this, strings.plain(first, rows.values(), layout.bytes())).decode(0, rows);
    }
    throw new Declined(Reason.ENCODING);
  }

  @Override
  public boolean mayOverflow() {
    return conversion == Conversion.TIMES_1000;
  }

  /** Each integer is found from the one before, so all are decoded, even those left out. */
  private static final class Differences implements PageValues {
    private final NumberDecoder decoder;
    private final Deltas deltas;
    private long[] values = {};

    /** The index of the value that the deltas are at. */
    private int position;

    Differences(NumberDecoder decoder, Bytes page) {
      this.decoder = decoder;
      deltas = new Deltas(page);
    }

    @Override
    public Vector decode(int first, Validity rows) {
      int count = rows.values();
      values = PageValues.room(values, rows.rows());
      deltas.skip(first - position);
      deltas.read(values, count);
      position = first + count;
      if (decoder.layout instanceof PlainLayout.Four) {
        Conversion.TO_INT.apply(values, 0, count);
      }
      decoder.conversion.apply(values, 0, count);
      rows.spread(values);
      return new FlatVector(decoder.type, rows.rows(), values, rows.bits());
    }
  }

  /** Any value's place can be computed, so a page needs no cursor. */
  private static final class Plain implements PageValues {
    private final ValueType type;
    private final PlainLayout layout;
    private final Conversion conversion;
    private final Bytes page;
    private long[] values = {};

    Plain(NumberDecoder decoder, Bytes page) {
      type = decoder.type;
      layout = decoder.layout;
      conversion = decoder.conversion;
      this.page = page;
    }

    @Override
    public Vector decode(int first, Validity rows) {
      int count = rows.values();
      int position = position(first, count);
      values = PageValues.room(values, rows.rows());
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
