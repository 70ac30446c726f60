package dev.kindling.parquet;

import static java.util.Objects.requireNonNull;

import dev.kindling.kernels.data.Bits;
import java.util.Arrays;
import org.apache.parquet.column.Encoding;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.jspecify.annotations.Nullable;

/** Decodes booleans, which are a plain bitmap or runs, to a bitmap. */
final class BooleanDecoder implements Decoder {
  private final Validity validity;
  private final long[] dense;
  private final long[] values;
  private final BooleanVector vector;
  private @Nullable Bytes page;
  private @Nullable Runs runs;
  private long bitsRead;
  private int size;

  BooleanDecoder(int capacity) {
    validity = new Validity(capacity);
    // Spreading loads two words at a time, even just after the last value.
    dense = new long[Bits.words(capacity) + 2];
    values = new long[Bits.words(capacity)];
    vector = new BooleanVector(validity, values);
  }

  @Override
  public Validity validity() {
    return validity;
  }

  @Override
  public void startChunk(@Nullable Bytes dictionary, int entries) {
    Declined.unless(dictionary == null);
  }

  @Override
  public void startPage(Encoding encoding, Bytes bytes) {
    if (encoding != Encoding.PLAIN && encoding != Encoding.RLE) {
      throw new Declined(Reason.ENCODING);
    }
    page = bytes;
    runs = encoding == Encoding.RLE ? Runs.ofBits(bytes.readSection()) : null;
    bitsRead = 0;
  }

  @Override
  public void startBatch() {
    Arrays.fill(dense, 0);
    size = 0;
  }

  @Override
  public void read(int count) {
    decode(dense, size, count);
    size += count;
  }

  @Override
  public void skip(int count) {
    // Overwritten when the batch is finished.
    decode(values, 0, count);
  }

  @Override
  public ColumnVector finishBatch() {
    validity.spreadBits(dense, values);
    return vector;
  }

  private void decode(long[] into, int at, int count) {
    if (runs != null) {
      runs.readBits(into, at, count);
      return;
    }
    Bytes bytes = requireNonNull(page);
    Declined.unless(bitsRead + count <= (long) bytes.remaining() * Byte.SIZE);
    Bitmaps.copy(bytes.data(), (long) bytes.position() * Byte.SIZE + bitsRead, into, at, count);
    bitsRead += count;
  }
}
