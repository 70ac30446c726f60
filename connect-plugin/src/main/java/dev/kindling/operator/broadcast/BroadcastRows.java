package dev.kindling.operator.broadcast;

import dev.kindling.exec.Budget;
import dev.kindling.kernels.hash.JoinTable;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchBuilder;
import dev.kindling.kernels.vector.BatchDecoder;
import dev.kindling.kernels.vector.BatchIterator;
import java.io.Serializable;
import java.lang.ref.SoftReference;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;

/** What is broadcast: encoded batches, from which each JVM builds one table for all its tasks. */
public final class BroadcastRows {
  /** A column's strings share one array, which doubles as it grows. */
  private static final long MAX_STRING_BYTES = 1 << 30;

  /** By the value of a broadcast, of which the block manager keeps one copy in a JVM. */
  @SuppressWarnings("ArrayAsKeyOfSetOrMap") // Its identity is meant.
  private static final Map<byte[][], Summary> SUMMARIES =
      Collections.synchronizedMap(new WeakHashMap<>());

  /** All but the batches, which it must not keep alive. */
  private static final class Summary implements Serializable {
    private static final long serialVersionUID = 1;

    final KeyedColumns columns;
    final long rows;
    final long stringBytes;
    final boolean hasNullKey;

    /** Soft, because a cached plan keeps its broadcasts long after it has used them. */
    transient @Nullable SoftReference<JoinTable> table;

    Summary(KeyedColumns columns, List<CollectedPartition> partitions) {
      this.columns = columns;
      rows = partitions.stream().mapToLong(CollectedPartition::rows).sum();
      stringBytes = partitions.stream().mapToLong(CollectedPartition::stringBytes).sum();
      hasNullKey = partitions.stream().anyMatch(CollectedPartition::hasNullKey);
    }
  }

  private final Summary summary;
  private final List<byte[]> encoded;

  BroadcastRows(KeyedColumns columns, List<CollectedPartition> partitions) {
    this(
        new Summary(columns, partitions),
        partitions.stream().flatMap(each -> each.batches().stream()).toList());
  }

  private BroadcastRows(Summary summary, List<byte[]> encoded) {
    this.summary = summary;
    this.encoded = encoded;
  }

  /** The rows of a {@link KindlingBroadcastExchange}; null for Spark's marker of a null key. */
  public static @Nullable BroadcastRows in(Broadcast<Object> broadcast) {
    return switch (broadcast.value()) {
      case BroadcastRows local -> local;
      case byte[][] parts -> fromBytes(parts);
      default -> null;
    };
  }

  /** The rows of a {@link BuildSideOperator}, read by the task that joins them. */
  public static BroadcastRows read(KeyedColumns columns, BatchIterator keyed) {
    return new BroadcastRows(columns, List.of(CollectedPartition.of(columns, Budget.held(keyed))));
  }

  /** For Spark to send, which Kryo needs no registration for: the batches, and then the summary. */
  byte[][] toBytes() {
    byte[][] parts = encoded.toArray(new byte[encoded.size() + 1][]);
    parts[encoded.size()] = Utils.serialize(summary);
    SUMMARIES.put(parts, summary);
    return parts;
  }

  static BroadcastRows fromBytes(byte[][] parts) {
    int last = parts.length - 1;
    Summary summary =
        SUMMARIES.computeIfAbsent(
            parts, _ -> Utils.deserialize(parts[last], Summary.class.getClassLoader()));
    return new BroadcastRows(summary, Arrays.asList(parts).subList(0, last));
  }

  public long rows() {
    return summary.rows;
  }

  /** If not, each task must join {@link #batches} in pieces. */
  public boolean fitsOneTable() {
    return summary.stringBytes <= MAX_STRING_BYTES;
  }

  public JoinTable table() {
    synchronized (summary) {
      JoinTable built = summary.table == null ? null : summary.table.get();
      if (built == null) {
        built = build();
        summary.table = new SoftReference<>(built);
      }
      return built;
    }
  }

  private JoinTable build() {
    KeyedColumns columns = summary.columns;
    BatchBuilder all = new BatchBuilder(columns.types());
    for (int i = 0; i < columns.types().size(); i++) {
      all.column(i).reserve(Math.toIntExact(rows()));
    }
    BatchIterator batches = batches();
    for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
      all.append(batch);
    }
    return columns.table(all.build(), true);
  }

  /** The rows in order, with their computed keys. */
  public BatchIterator batches() {
    var unread = encoded.iterator();
    BatchDecoder decoder = new BatchDecoder(summary.columns.types());
    return () -> {
      if (!unread.hasNext()) {
        return null;
      }
      decoder.clear();
      decoder.append(unread.next(), 0);
      return decoder.build();
    };
  }

  /** With the table. */
  long estimatedSize() {
    return encoded.stream().mapToLong(batch -> batch.length).sum() + rowBytes();
  }

  /** The least that the rows take in Spark's format. */
  long rowBytes() {
    return rows() * Long.BYTES * (1 + summary.columns.width()) + summary.stringBytes;
  }

  public boolean hasNullKey() {
    return summary.hasNullKey;
  }
}
