package dev.kindling.operator.exchange;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.storage.BlockId;
import org.jspecify.annotations.Nullable;

/** A map task's chunks by partition, until the last is there and they can be written in order. */
final class ChunkStore implements Closeable {
  /** An array's header and padding, and its place in a list. */
  private static final int CHUNK_OVERHEAD = 32;

  /** All spills are open at once at the end, each with its buffers, so more are merged first. */
  private static final int MAX_SPILLS = 64;

  private static final int BUFFER = 32 << 10;

  private final TaskContext task;
  private final List<@Nullable List<byte[]>> chunks;
  private final long[] rows;
  private final List<Spill> spills = new ArrayList<>();
  private long retainedBytes;
  private byte[] copyBuffer = {};

  ChunkStore(int partitions, TaskContext task) {
    this.task = task;
    chunks = new ArrayList<>(Collections.nCopies(partitions, null));
    rows = new long[partitions];
  }

  void add(int partition, byte[] chunk, int count) {
    List<byte[]> list = chunks.get(partition);
    if (list == null) {
      list = new ArrayList<>();
      chunks.set(partition, list);
    }
    list.add(chunk);
    rows[partition] += count;
    retainedBytes += chunk.length + CHUNK_OVERHEAD;
  }

  long rows(int partition) {
    return rows[partition];
  }

  long retainedBytes() {
    return retainedBytes;
  }

  /** Moves the chunks to a file, compressed and encrypted as Spark's own spills are. */
  void spill() {
    if (retainedBytes == 0) {
      return;
    }
    task.taskMetrics().incMemoryBytesSpilled(retainedBytes);
    List<Spill> merged = spills.size() < MAX_SPILLS ? List.of() : List.copyOf(spills);
    SparkEnv env = SparkEnv.get();
    var block = env.blockManager().diskBlockManager().createTempLocalBlock();
    Spill spill = new Spill(block._1(), block._2(), rows.length);
    spills.add(spill);
    try (var file = new BufferedOutputStream(new FileOutputStream(spill.file), BUFFER);
        var out = env.serializerManager().wrapStream(spill.block, file)) {
      for (int partition = 0; partition < rows.length; partition++) {
        spill.lengths[partition] = move(partition, merged, out);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Kindling could not spill a shuffle to " + spill.file, e);
    }
    merged.forEach(Spill::delete);
    spills.removeAll(merged);
    retainedBytes = 0;
    task.taskMetrics().incDiskBytesSpilled(spill.file.length());
  }

  /** Writes a partition's chunks, and drops them. Take the partitions in ascending order. */
  void moveTo(int partition, OutputStream out) throws IOException {
    move(partition, spills, out);
  }

  private long move(int partition, List<Spill> older, OutputStream out) throws IOException {
    task.killTaskIfInterrupted();
    long length = 0;
    for (Spill spill : older) {
      spill.copy(partition, out);
      length += spill.lengths[partition];
    }
    List<byte[]> list = chunks.set(partition, null);
    if (list != null) {
      for (byte[] chunk : list) {
        length += ChunkSerializer.write(chunk, out);
      }
    }
    return length;
  }

  @Override
  public void close() {
    spills.forEach(Spill::delete);
  }

  /** One stream that holds the partitions in order. */
  private final class Spill {
    final BlockId block;
    final File file;
    final long[] lengths;
    private @Nullable DataInputStream in;

    Spill(BlockId block, File file, int partitions) {
      this.block = block;
      this.file = file;
      lengths = new long[partitions];
    }

    void copy(int partition, OutputStream out) throws IOException {
      if (in == null) {
        var bytes = new BufferedInputStream(new FileInputStream(file), BUFFER);
        in = new DataInputStream(SparkEnv.get().serializerManager().wrapStream(block, bytes));
        copyBuffer = copyBuffer.length == 0 ? new byte[BUFFER] : copyBuffer;
      }
      for (long left = lengths[partition]; left > 0; left -= BUFFER) {
        int length = (int) Math.min(left, BUFFER);
        in.readFully(copyBuffer, 0, length);
        out.write(copyBuffer, 0, length);
      }
    }

    void delete() {
      if (in != null) {
        JavaUtils.closeQuietly(in);
      }
      file.delete();
    }
  }
}
