package dev.kindling.operator.broadcast;

import dev.kindling.kernels.hash.JoinTable;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchBuilder;
import dev.kindling.kernels.vector.BatchDecoder;
import dev.kindling.kernels.vector.BatchIterator;
import java.io.Serializable;
import java.lang.ref.SoftReference;
import java.util.List;
import org.apache.spark.util.KnownSizeEstimation;
import org.jspecify.annotations.Nullable;

/** What is broadcast: encoded batches, from which each JVM builds one table for all its tasks. */
public final class BroadcastRows implements Serializable, KnownSizeEstimation {
  private static final long serialVersionUID = 1;

  /** A column's strings share one array, which doubles as it grows. */
  private static final long MAX_STRING_BYTES = 1 << 30;

  private final KeyedColumns columns;
  private final List<CollectedPartition> partitions;

  /** Soft, because a cached plan keeps its broadcasts long after it has used them. */
  private transient @Nullable SoftReference<JoinTable> table;

  BroadcastRows(KeyedColumns columns, List<CollectedPartition> partitions) {
    this.columns = columns;
    this.partitions = partitions;
  }

  public long rows() {
    return partitions.stream().mapToLong(CollectedPartition::rows).sum();
  }

  /** If not, each task must join {@link #batches} in pieces. */
  public boolean fitsOneTable() {
    return stringBytes() <= MAX_STRING_BYTES;
  }

  public synchronized JoinTable table() {
    JoinTable built = table == null ? null : table.get();
    if (built == null) {
      BatchBuilder all = new BatchBuilder(columns.types());
      for (int i = 0; i < columns.types().size(); i++) {
        all.column(i).reserve(Math.toIntExact(rows()));
      }
      BatchIterator batches = batches();
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        all.append(batch);
      }
      built = columns.table(all.build(), true);
      table = new SoftReference<>(built);
    }
    return built;
  }

  /** The rows in order, with their computed keys. */
  public BatchIterator batches() {
    var encoded = partitions.stream().flatMap(each -> each.batches().stream()).toList().iterator();
    BatchDecoder decoder = new BatchDecoder(columns.types());
    return () -> {
      if (!encoded.hasNext()) {
        return null;
      }
      decoder.clear();
      decoder.append(encoded.next(), 0);
      return decoder.build();
    };
  }

  /** With the table, for the block manager. */
  @Override
  public long estimatedSize() {
    long encoded =
        partitions.stream().flatMap(each -> each.batches().stream()).mapToLong(b -> b.length).sum();
    return encoded + rowBytes();
  }

  /** The least that the rows take in Spark's format. */
  long rowBytes() {
    return rows() * Long.BYTES * (1 + columns.width()) + stringBytes();
  }

  boolean hasNullKey() {
    return partitions.stream().anyMatch(CollectedPartition::hasNullKey);
  }

  private long stringBytes() {
    return partitions.stream().mapToLong(CollectedPartition::stringBytes).sum();
  }
}
