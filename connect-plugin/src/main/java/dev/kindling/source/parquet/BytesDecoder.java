package dev.kindling.source.parquet;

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
    return new Plain(page.detached()).decode(0, new Validity(null, count));
  }

  @Override
  public PageValues page(Encoding encoding, Bytes values) {
    return switch (encoding) {
      case PLAIN -> new Plain(values);
      case DELTA_LENGTH_BYTE_ARRAY -> new DeltaLengthStrings(values);
      case DELTA_BYTE_ARRAY -> new PrefixedStrings(values);
      default -> throw new Declined(Reason.ENCODING);
    };
  }

  /** Each value follows its length, so only a walk finds it. */
  private static final class Plain extends SequentialStrings {
    private final Bytes page;

    Plain(Bytes page) {
      this.page = page;
    }

    @Override
    byte[] next(int count, int[] starts, int[] lengths) {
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
      return data;
    }
  }
}
