package dev.kindling.operator.exchange;

import dev.kindling.kernels.vector.ValueType;
import dev.kindling.memory.MemoryReservation;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CheckedOutputStream;
import java.util.zip.Checksum;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.internal.config.package$;
import org.apache.spark.network.shuffle.checksum.ShuffleChecksumHelper;
import org.apache.spark.scheduler.MapStatus;
import org.apache.spark.scheduler.MapStatus$;
import org.apache.spark.shuffle.BaseShuffleHandle;
import org.apache.spark.shuffle.ShuffleWriteMetricsReporter;
import org.apache.spark.shuffle.api.ShuffleMapOutputWriter;
import org.apache.spark.shuffle.sort.SortShuffleManager;
import org.apache.spark.shuffle.sort.io.LocalDiskShuffleMapOutputWriter;
import org.apache.spark.storage.ShuffleBlockId;

/**
 * Writes a map task's output for Spark's own shuffle manager: the same data, index and checksum
 * files as its writers leave, without a temporary file and a stream for each partition.
 */
final class MapOutputWriter {
  /** A task may hold this much without asking, so that a refusal never makes a tiny spill. */
  private static final long UNCHARGED = 1 << 20;

  /** Spilling costs one more pass, and more than this on the heap costs the collector as much. */
  private static final long MAX_HELD = 256 << 20;

  /** What LZ4 spends on a field of a row of Spark's beyond its value: a token and an offset. */
  private static final double COMPRESSED_FIELD_OVERHEAD = 2.5;

  private final SparkEnv env = SparkEnv.get();
  private final int width;
  private final ShuffleFormat format;
  private final ShuffleDependency<?, ?, ?> dependency;
  private final TaskContext task;
  private final int partitions;
  private final ChunkStore store;
  private final BatchPartitioner partitioner;
  private final MemoryReservation memory;

  MapOutputWriter(
      List<ValueType> types,
      ShuffleFormat format,
      ShuffleDependency<?, ?, ?> dependency,
      TaskContext task) {
    width = types.size();
    this.format = format;
    this.dependency = dependency;
    this.task = task;
    partitions = dependency.partitioner().numPartitions();
    store = new ChunkStore(partitions, format, task);
    partitioner = new BatchPartitioner(types, partitions, store::add);
    memory = new MemoryReservation(task, this::spill);
  }

  MapStatus write(MapInput input, long mapId, ShuffleWriteMetricsReporter metrics) {
    try (store) {
      while (input.feed(partitioner)) {
        long held = store.retainedBytes() + partitioner.retainedBytes();
        if (held > MAX_HELD || !memory.resize(Math.max(0, held - UNCHARGED))) {
          spill();
          memory.release();
        }
      }
      partitioner.shrink();
      long start = System.nanoTime();
      long[] lengths = writeFiles(mapId, metrics);
      metrics.incWriteTime(System.nanoTime() - start);
      metrics.incBytesWritten(Arrays.stream(lengths).sum());
      return MapStatus$.MODULE$.apply(
          env.blockManager().shuffleServerId(),
          sizesAsRows(lengths, input),
          mapId,
          input.checksum());
    } catch (IOException e) {
      throw new UncheckedIOException("Kindling could not write a shuffle's output", e);
    } finally {
      memory.release();
    }
  }

  private boolean spill() {
    partitioner.shrink();
    store.spill();
    return true;
  }

  private long[] writeFiles(long mapId, ShuffleWriteMetricsReporter metrics) throws IOException {
    var manager = (SortShuffleManager) env.shuffleManager();
    int shuffleId = dependency.shuffleId();
    // The manager deletes the files of the tasks that it has handed a writer. This kind holds
    // nothing until it is used.
    manager.getWriter(new BaseShuffleHandle<>(shuffleId, dependency), mapId, task, metrics);
    ShuffleMapOutputWriter files =
        new LocalDiskShuffleMapOutputWriter(
            shuffleId, mapId, partitions, manager.shuffleBlockResolver(), env.conf());
    try {
      return files.commitAllPartitions(writePartitions(files, mapId)).getPartitionLengths();
    } catch (Exception e) {
      try {
        files.abort(e);
      } catch (IOException second) {
        e.addSuppressed(second);
      }
      throw e;
    }
  }

  /** Returns the checksums of the partitions' bytes, by which Spark finds where one was damaged. */
  private long[] writePartitions(ShuffleMapOutputWriter files, long mapId) throws IOException {
    package$ config = package$.MODULE$;
    Checksum checksum =
        (Boolean) env.conf().get(config.SHUFFLE_CHECKSUM_ENABLED())
            ? ShuffleChecksumHelper.getChecksumByAlgorithm(
                env.conf().get(config.SHUFFLE_CHECKSUM_ALGORITHM()))
            : null;
    long[] checksums = new long[checksum == null ? 0 : partitions];
    for (int partition = 0; partition < partitions; partition++) {
      if (store.rows(partition) > 0) {
        OutputStream file = files.getPartitionWriter(partition).openStream();
        file = checksum == null ? file : new CheckedOutputStream(file, checksum);
        var block = new ShuffleBlockId(dependency.shuffleId(), mapId, partition);
        try (OutputStream out = store.wrap(block, file)) {
          store.moveTo(partition, out);
        }
      }
      if (checksum != null) {
        checksums[partition] = checksum.getValue();
        checksum.reset();
      }
    }
    return checksums;
  }

  /**
   * About the sizes that Spark's rows would have. Adaptive execution coalesces and splits
   * partitions by them, against thresholds that were chosen for rows, and columns would look too
   * small. Spark takes these sizes as estimates, and reads a block's true extent from the index.
   */
  private long[] sizesAsRows(long[] lengths, MapInput input) {
    double plainRow = Integer.BYTES + (double) input.rowBytes() / Math.max(1, input.rows());
    long[] sizes = new long[partitions];
    for (int partition = 0; partition < partitions; partition++) {
      long rows = store.rows(partition);
      double size = rows * plainRow;
      if (format != ShuffleFormat.PLAIN_FRAMES) {
        size = Math.min(size, lengths[partition] + rows * width * COMPRESSED_FIELD_OVERHEAD);
      }
      sizes[partition] = Math.max(lengths[partition], (long) size);
    }
    return sizes;
  }
}
