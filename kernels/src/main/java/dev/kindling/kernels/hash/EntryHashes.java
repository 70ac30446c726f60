package dev.kindling.kernels.hash;

import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.Vector;
import org.jspecify.annotations.Nullable;

/** The hashes of a dictionary's strings, once enough rows have used it to pay for them all. */
public final class EntryHashes {
  @FunctionalInterface
  public interface Hash {
    long of(byte[] data, int start, int length);
  }

  private final Hash hash;
  private @Nullable Vector entries;
  private long rowsSeen;
  private long @Nullable [] hashes;

  public EntryHashes(Hash hash) {
    this.hash = hash;
  }

  /** By id; or null, if it is still cheaper to hash each row. */
  @SuppressWarnings("ReferenceEquality") // That is a dictionary's identity.
  public long @Nullable [] of(DictionaryVector vector) {
    if (vector.entries() != entries) {
      entries = vector.entries();
      rowsSeen = 0;
      hashes = null;
    }
    rowsSeen += vector.size();
    if (hashes == null && rowsSeen >= vector.entries().size()) {
      BytesVector strings = vector.entries().bytes();
      hashes = new long[strings.size()];
      for (int id = 0; id < hashes.length; id++) {
        hashes[id] = hash.of(strings.data(), strings.starts()[id], strings.lengths()[id]);
      }
    }
    return hashes;
  }
}
