package dev.kindling.source.cache;

import java.nio.ByteBuffer;

/**
 * The start of a stored column. The bitmap of rows that are not null follows if there are nulls,
 * and then what the encoding says.
 *
 * @param bounds rows; they mean nothing if the type has no bounds or all rows are null
 */
record Header(Encoding encoding, int nulls, Bounds bounds) {
  static final int BYTES = 4 * Integer.BYTES;

  private static final Encoding[] ENCODINGS = Encoding.values();

  enum Encoding {
    /** One bit per row, in whole words. */
    BITS,
    /** One {@link Packed} value per row. */
    NUMBERS,
    /** {@link Entries}, one per row. */
    PLAIN,
    /** One {@link Packed} id per row, then the distinct {@link Entries}. */
    DICTIONARY
  }

  static Header read(ByteBuffer in) {
    return new Header(ENCODINGS[in.getInt()], in.getInt(), new Bounds(in.getInt(), in.getInt()));
  }

  @SuppressWarnings("EnumOrdinal") // The batch's version covers the order of the constants.
  void write(ByteBuffer out) {
    out.putInt(encoding.ordinal()).putInt(nulls).putInt(bounds.least()).putInt(bounds.greatest());
  }
}
