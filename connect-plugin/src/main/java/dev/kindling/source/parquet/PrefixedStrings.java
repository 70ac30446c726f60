package dev.kindling.source.parquet;

import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.VectorBuilder;
import java.util.Arrays;

/**
 * Decodes {@code DELTA_BYTE_ARRAY}: how many bytes each value shares with the one before, and then
 * the rest of each. A batch's values are written end to end, from the start of one buffer.
 */
final class PrefixedStrings extends SequentialStrings {
  private final Deltas prefixes;
  private final DeltaLengthStrings suffixes;
  private long[] shared = {};
  private byte[] buffer = {};

  /** Where the latest value is in the buffer. */
  private int latestStart;

  private int latestLength;

  PrefixedStrings(Bytes page) {
    prefixes = Deltas.take(page);
    suffixes = new DeltaLengthStrings(page);
  }

  /** Values that all have one width, as the plain encoding has them. */
  Bytes plain(int first, int count, int width) {
    BytesVector values = decode(first, new Validity(null, count));
    Declined.unless(Arrays.stream(values.lengths(), 0, count).allMatch(length -> length == width));
    return Bytes.of(values.data(), count * width);
  }

  @Override
  byte[] next(int count, int[] starts, int[] lengths) {
    shared = PageValues.room(shared, count);
    prefixes.read(shared, count);
    byte[] page = suffixes.next(count, starts, lengths);
    reserve(count, lengths);
    for (int i = 0, end = 0; i < count; i++) {
      int prefix = (int) shared[i];
      // Prefixes and their copies may overlap, so they are not moved by words.
      System.arraycopy(buffer, latestStart, buffer, end, prefix);
      VectorBuilder.copy(page, starts[i], buffer, end + prefix, lengths[i]);
      latestStart = end;
      latestLength = prefix + lengths[i];
      starts[i] = end;
      lengths[i] = latestLength;
      end += latestLength;
    }
    return buffer;
  }

  /**
   * Makes room for the next values. It declines the pages of parquet-java before 1.8 whose first
   * value shares bytes with the page before.
   */
  private void reserve(int count, int[] suffixLengths) {
    long bytes = Bytes.SLACK;
    int before = latestLength;
    for (int i = 0; i < count; i++) {
      int prefix = (int) shared[i];
      Declined.unless(prefix >= 0 && prefix <= before);
      before = prefix + suffixLengths[i];
      bytes += before;
    }
    if (buffer.length < bytes) {
      buffer = Arrays.copyOf(buffer, Math.toIntExact(bytes + bytes / 8));
    }
  }
}
