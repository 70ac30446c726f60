package dev.kindling.source.parquet;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.jspecify.annotations.Nullable;

/**
 * The arrays that one reader's column chunks are read into, taken from those that earlier readers
 * have finished with. A new array of megabytes has to be cleared, and often makes G1 mark the whole
 * heap.
 */
final class ReadBuffers extends HeapByteBufferAllocator {
  /** A smaller array is cheap to make. */
  private static final int SMALLEST = 1 << 19;

  private static final int LARGEST = 1 << 30;

  /** Held weakly, so they cost no memory that anything else needs. */
  @SuppressWarnings("UndefinedEquals") // Arrays are meant to be told apart by identity.
  private static final Set<byte[]> SPARE = Collections.newSetFromMap(new WeakHashMap<>());

  private final List<byte[]> taken = new ArrayList<>();

  /** A file system may call this from threads of its own. */
  @Override
  public synchronized ByteBuffer allocate(int size) {
    if (size < SMALLEST || size > LARGEST) {
      return super.allocate(size);
    }
    byte[] array = takeSpare(size);
    if (array == null) {
      // A little more, so that it also fits the same column of the next row group.
      array = new byte[size + size / 16];
    }
    taken.add(array);
    return ByteBuffer.wrap(array, 0, size).slice();
  }

  /**
   * Gives up all arrays so far. That is safe only when every read into them has ended, so not after
   * a read that failed or was interrupted. Dictionaries, which outlive their row group, are copied.
   */
  synchronized void recycle() {
    synchronized (SPARE) {
      SPARE.addAll(taken);
    }
    taken.clear();
  }

  /** The smallest that is large enough, unless most of it would be wasted. */
  private static byte @Nullable [] takeSpare(int size) {
    synchronized (SPARE) {
      byte[] best =
          SPARE.stream()
              .filter(array -> array.length >= size && array.length / 2 <= size)
              .min(Comparator.comparingInt(array -> array.length))
              .orElse(null);
      SPARE.remove(best);
      return best;
    }
  }
}
