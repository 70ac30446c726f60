package dev.kindling.operator.join;

import dev.kindling.kernels.hash.KeyHash;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchBuilder;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.memory.SpillFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.TaskContext;

/** Splits one side of a join into files by the hashes of its keys. */
final class HashPartitions {
  private static final int BITS = 4;

  /** Each has buffers of about 200 kB while it is written. */
  static final int COUNT = 1 << BITS;

  private static final int MAX_PENDING_STRING_BYTES = 64 << 10;

  private final List<SpillFile> files = new ArrayList<>();
  private final List<StoredRows> partitions = new ArrayList<>();
  private final List<BatchBuilder> pending = new ArrayList<>();
  private final long[] hashes = new long[Batch.MAX_ROWS];
  private final int[][] rows = new int[COUNT][Batch.MAX_ROWS];

  private HashPartitions(List<ValueType> types) {
    for (int i = 0; i < COUNT; i++) {
      files.add(new SpillFile(types));
      partitions.add(StoredRows.in(files.getLast(), types));
      pending.add(new BatchBuilder(types));
    }
  }

  /** With another seed, the rows of one partition are spread anew. */
  static List<StoredRows> split(JoinSpec spec, Side side, BatchIterator input, int seed) {
    HashPartitions split = new HashPartitions(spec.types(side));
    BatchIterator bounded = input.bounded();
    for (Batch batch = bounded.next(); batch != null; batch = bounded.next()) {
      TaskContext.get().killTaskIfInterrupted();
      split.add(batch, spec.columns(side).keys(batch), seed);
    }
    for (int i = 0; i < COUNT; i++) {
      split.flush(i);
      split.files.get(i).finish();
    }
    return split.partitions;
  }

  private void add(Batch batch, Batch keys, int seed) {
    KeyHash.hash(keys, seed, hashes);
    int[] counts = new int[COUNT];
    for (int row = 0; row < batch.size(); row++) {
      int partition = (int) (hashes[row] >>> (Long.SIZE - BITS));
      rows[partition][counts[partition]++] = row;
    }
    Vector[] columns = new Vector[batch.width()];
    Arrays.setAll(columns, column -> batch.column(column).load());
    Batch loaded = new Batch(batch.size(), columns);
    for (int i = 0; i < COUNT; i++) {
      if (counts[i] > 0) {
        if (pending.get(i).size() + counts[i] > Batch.MAX_ROWS) {
          flush(i);
        }
        pending.get(i).append(loaded.select(new Selection(rows[i], counts[i])));
        if (pending.get(i).stringBytes() > MAX_PENDING_STRING_BYTES) {
          flush(i);
        }
      }
    }
  }

  private void flush(int partition) {
    BatchBuilder builder = pending.get(partition);
    if (builder.size() > 0) {
      partitions.get(partition).add(builder.build());
      builder.clear();
    }
  }
}
