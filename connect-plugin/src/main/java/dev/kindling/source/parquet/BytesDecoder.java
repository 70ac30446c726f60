package dev.kindling.source.parquet;

import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import org.apache.parquet.column.Encoding;

/** Decodes strings and binary values, as ranges of their page. */
record BytesDecoder() implements Decoder {
  @Override
  public ValueType type() {
    return ValueType.BYTES;
  }

  @Override
  public Vector dictionary(Bytes page, int count) {
    return new Plain(page.detached(), count).decode(0, new Validity(null, count));
  }

  @Override
  public PageValues page(Encoding encoding, Bytes values, int capacity) {
    if (encoding != Encoding.PLAIN) {
      throw new Declined(Reason.ENCODING);
    }
    return new Plain(values, capacity);
  }

  /** Each value follows its length, so only a walk finds it. */
  private static final class Plain implements PageValues {
    private final Bytes page;
    private final int[] starts;
    private final int[] lengths;

    /** The index of the value that the page's cursor is at. */
    private int next;

    Plain(Bytes page, int capacity) {
      this.page = page;
      starts = new int[capacity];
      lengths = new int[capacity];
    }

    @Override
    public Vector decode(int first, Validity rows) {
      while (next < first) {
        walk(Math.min(first - next, starts.length));
      }
      walk(rows.values());
      rows.spread(starts);
      rows.spread(lengths);
      return new BytesVector(rows.rows(), page.data(), starts, lengths, rows.bits());
    }

    private void walk(int count) {
      byte[] data = page.data();
      int position = page.position();
      int end = position + page.remaining();
      for (int i = 0; i < count; i++) {
        int length = Bytes.intAt(data, position);
        position += Integer.BYTES;
        Declined.unless(length >= 0 && length <= end - position);
        starts[i] = position;
        lengths[i] = length;
        position += length;
      }
      page.take(position - page.position());
      next += count;
    }
  }
}
