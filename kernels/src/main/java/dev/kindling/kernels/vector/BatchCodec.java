package dev.kindling.kernels.vector;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/**
 * Batches as bytes, for shuffles, spills and broadcasts. The bytes do not name their types, and are
 * no stable format. To code many batches, reuse a {@link BatchEncoder} and a {@link BatchDecoder}.
 *
 * <pre>
 * batch   = varint(rows) column*
 * column  = flags [validity] values        a bit for each row, if some rows are null but not all
 * values  = numbers [numbers]              the second for the upper halves of 128-bit values
 *         | strings
 *         | varint(entries) strings numbers     a dictionary and its ids
 * strings = numbers bytes                  the lengths, then the strings end to end
 * numbers = width [varint(base)] offsets   each value less the base, in 0 to 8 bytes or one bit
 * </pre>
 *
 * <p>Wider offsets fill whole bytes, so that a compressor after this one still finds repeats.
 */
public final class BatchCodec {
  static final int SOME_NULL = 1;
  static final int ALL_NULL = 2;
  static final int WIDE = 4;
  static final int DICTIONARY = 8;

  /** The width of offsets that are 0 or 1. */
  static final int ONE_BIT = 9;

  private BatchCodec() {}

  /** Any number of rows, whose bytes stay below 2 GB. */
  public static byte[] encode(Batch batch) {
    BatchEncoder encoder = new BatchEncoder();
    encoder.append(batch);
    return Arrays.copyOf(encoder.bytes(), encoder.size());
  }

  /** The result owns its arrays. */
  public static Batch decode(byte[] bytes, List<ValueType> types) {
    BatchDecoder decoder = new BatchDecoder(types);
    decoder.append(bytes, 0);
    return decoder.build();
  }

  public static void write(Batch batch, DataOutput out) throws IOException {
    BatchEncoder encoder = new BatchEncoder();
    encoder.append(batch);
    out.writeInt(encoder.size());
    out.write(encoder.bytes(), 0, encoder.size());
  }

  /** Reads what {@link #write} wrote. The result owns its arrays. */
  public static Batch read(DataInput in, List<ValueType> types) throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return decode(bytes, types);
  }
}
