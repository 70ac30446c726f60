package dev.kindling.source.parquet;

/** Decodes {@code DELTA_LENGTH_BYTE_ARRAY}: all lengths, and then the values end to end. */
final class DeltaLengthStrings extends SequentialStrings {
  private final Deltas storedLengths;
  private final Bytes page;
  private long[] decoded = {};

  DeltaLengthStrings(Bytes page) {
    storedLengths = Deltas.take(page);
    this.page = page;
  }

  @Override
  byte[] next(int count, int[] starts, int[] lengths) {
    decoded = PageValues.room(decoded, count);
    storedLengths.read(decoded, count);
    for (int i = 0; i < count; i++) {
      lengths[i] = (int) decoded[i];
      starts[i] = page.take(lengths[i]);
    }
    return page.data();
  }
}
