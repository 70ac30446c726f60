package dev.kindling.operator.window;

import dev.kindling.kernels.sort.SortField;
import dev.kindling.kernels.sort.SortKeys;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whole window partitions, one or many, in one batch. Functions share the frames found here. */
final class WindowRows {
  private final Batch batch;
  private final List<SortField> order;
  private final long[] partitionChanges;
  private final FrameBounds partitions;
  private final IdentityHashMap<FrameSpec, FrameBounds> frames = new IdentityHashMap<>(2);
  private @Nullable FrameBounds peers;

  WindowRows(Batch batch, List<SortField> partitionKey, List<SortField> order) {
    this.batch = batch;
    this.order = order;
    partitionChanges = new SortKeys(batch, partitionKey).changes();
    partitions = FrameBounds.between(partitionChanges, batch.size());
  }

  int size() {
    return batch.size();
  }

  Batch batch() {
    return batch;
  }

  FrameBounds partitions() {
    return partitions;
  }

  /** For each row, those of its partition that tie with it. */
  FrameBounds peers() {
    if (peers == null) {
      long[] changes = new SortKeys(batch, order).changes();
      for (int word = 0; word < changes.length; word++) {
        changes[word] |= partitionChanges[word];
      }
      peers = FrameBounds.between(changes, size());
    }
    return peers;
  }

  FrameBounds frames(FrameSpec frame) {
    FrameBounds ranges = frames.get(frame);
    if (ranges == null) {
      int[] ends = edges(frame.upper(), true, partitions.ends());
      ranges = new FrameBounds(edges(frame.lower(), false, ends), ends);
      frames.put(frame, ranges);
    }
    return ranges;
  }

  /** The frames' starts or ends, none of them past its row's limit. */
  private int[] edges(FrameSpec.Bound bound, boolean upper, int[] limits) {
    return switch (bound) {
      case FrameSpec.Unbounded _ -> upper ? partitions.ends() : partitions.starts();
      case FrameSpec.RowOffset offset -> shifted(offset.rows() + (upper ? 1L : 0L), limits);
      case FrameSpec.Peers _ -> upper ? peers().ends() : capped(peers().starts(), limits);
      case FrameSpec.KeyLimit limit -> searched(batch.column(limit.column()), upper, limits);
      case FrameSpec.DecimalOffset offset -> searched(keysPlus(offset), upper, limits);
    };
  }

  private int[] shifted(long by, int[] limits) {
    int[] first = partitions.starts();
    int[] edges = new int[size()];
    for (int row = 0; row < edges.length; row++) {
      edges[row] = (int) Math.min(limits[row], Math.max(first[row], row + by));
    }
    return edges;
  }

  private static int[] capped(int[] rows, int[] limits) {
    int[] edges = new int[rows.length];
    for (int row = 0; row < edges.length; row++) {
      edges[row] = Math.min(rows[row], limits[row]);
    }
    return edges;
  }

  /**
   * As in Spark, an edge only moves forward. That shows where the bounds do not ascend: months that
   * are added to timestamps, or integers that wrap around.
   */
  private int[] searched(Vector values, boolean upper, int[] limits) {
    SortField key = order.getFirst();
    SortKeys keys = new SortKeys(batch, order);
    SortKeys bounds =
        new SortKeys(
            new Batch(size(), values),
            List.of(new SortField(0, key.ascending(), key.nullsFirst())));
    int passed = upper ? 1 : 0;
    int[] first = partitions.starts();
    int[] edges = new int[size()];
    for (int row = 0, edge = 0; row < edges.length; row++) {
      edge = Math.max(edge, first[row]);
      while (edge < limits[row] && keys.compare(edge, bounds, row) < passed) {
        edge++;
      }
      edges[row] = edge;
    }
    return edges;
  }

  private Vector keysPlus(FrameSpec.DecimalOffset offset) {
    FlatVector keys = batch.column(order.getFirst().column()).flat();
    long[] low = new long[size()];
    long[] high = new long[size()];
    for (int row = 0; row < low.length; row++) {
      low[row] = keys.values()[row] + offset.low();
      long key = keys.high(row);
      long sum = key + offset.high() + (Long.compareUnsigned(low[row], offset.low()) < 0 ? 1 : 0);
      // A sum that needs 129 bits is beyond every key, and so is the nearest value of 128.
      boolean overflows = ((key ^ sum) & (offset.high() ^ sum)) < 0;
      high[row] = overflows ? (key >> 63) ^ Long.MAX_VALUE : sum;
    }
    return new FlatVector(ValueType.INT128, size(), low, high, keys.validity());
  }
}
