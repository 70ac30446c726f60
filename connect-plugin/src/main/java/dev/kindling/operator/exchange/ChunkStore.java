package dev.kindling.operator.exchange;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.serializer.SerializerManager;
import org.apache.spark.storage.BlockId;
import org.jspecify.annotations.Nullable;

/**
 * A map task's chunks by partition, until the last is there and they can be written in order. In a
 * format with {@link Frames}, it frames them early: they are still in the processor's cache, and
 * then take less heap.
 */
final class ChunkStore implements Closeable {
  /** An array's header and padding, and its place in a list. */
  private static final int CHUNK_OVERHEAD = 32;

  /** All spills are open at once at the end, each with its buffers, so more are merged first. */
  private static final int MAX_SPILLS = 64;

  private static final int BUFFER = 32 << 10;

  /** A shorter frame would compress less well. */
  private static final int BYTES_WORTH_A_FRAME = 40 << 10;

  private final TaskContext task;
  private final Frames.@Nullable Output frames;
  private final @Nullable Held[] held;
  private final long[] rows;
  private final List<Spill> spills = new ArrayList<>();
  private long retainedBytes;
  private byte[] copyBuffer = {};

  ChunkStore(int partitions, ShuffleFormat format, TaskContext task) {
    this.task = task;
    frames = format.hasFrames() ? new Frames.Output(format == ShuffleFormat.LZ4_FRAMES) : null;
    held = new Held[partitions];
    rows = new long[partitions];
  }

  void add(int partition, byte[] chunk, int count) {
    Held part = held[partition];
    if (part == null) {
      part = new Held();
      held[partition] = part;
    }
    part.chunks.add(chunk);
    part.chunkBytes += chunk.length + CHUNK_OVERHEAD;
    rows[partition] += count;
    retainedBytes += chunk.length + CHUNK_OVERHEAD;
    if (part.chunkBytes >= BYTES_WORTH_A_FRAME) {
      part.frame();
    }
  }

  /** Adds what a file needs on top of what this writes: encryption, and a codec without frames. */
  OutputStream wrap(BlockId block, OutputStream file) {
    SerializerManager manager = SparkEnv.get().serializerManager();
    return frames == null ? manager.wrapStream(block, file) : manager.wrapForEncryption(file);
  }

  private InputStream wrap(BlockId block, InputStream file) {
    SerializerManager manager = SparkEnv.get().serializerManager();
    return frames == null ? manager.wrapStream(block, file) : manager.wrapForEncryption(file);
  }

  long rows(int partition) {
    return rows[partition];
  }

  long retainedBytes() {
    return retainedBytes;
  }

  /** Moves the chunks to a file, compressed and encrypted. */
  void spill() {
    if (retainedBytes == 0) {
      return;
    }
    task.taskMetrics().incMemoryBytesSpilled(retainedBytes);
    List<Spill> merged = spills.size() < MAX_SPILLS ? List.of() : List.copyOf(spills);
    var block = SparkEnv.get().blockManager().diskBlockManager().createTempLocalBlock();
    Spill spill = new Spill(block._1(), block._2(), rows.length);
    spills.add(spill);
    try (var file = new BufferedOutputStream(new FileOutputStream(spill.file), BUFFER);
        var out = wrap(spill.block, file)) {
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
    Held part = held[partition];
    held[partition] = null;
    if (part != null) {
      part.frame();
      for (byte[] frame : part.framed) {
        out.write(frame);
        length += frame.length;
      }
      for (byte[] chunk : part.chunks) {
        length += ChunkSerializer.write(chunk, out);
      }
    }
    return length;
  }

  @Override
  public void close() {
    spills.forEach(Spill::delete);
  }

  /**
   * One partition's frames, and the chunks that came after them. It is the stream of the frames.
   */
  private final class Held extends OutputStream {
    final List<byte[]> framed = new ArrayList<>();
    final List<byte[]> chunks = new ArrayList<>();
    long chunkBytes;

    void frame() {
      if (frames == null) {
        return;
      }
      try (OutputStream out = frames.open(this)) {
        for (byte[] chunk : chunks) {
          ChunkSerializer.write(chunk, out);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      chunks.clear();
      retainedBytes -= chunkBytes;
      chunkBytes = 0;
    }

    @Override
    public void write(int value) {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int count) {
      framed.add(Arrays.copyOfRange(bytes, from, from + count));
      retainedBytes += count + CHUNK_OVERHEAD;
    }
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
        in = new DataInputStream(wrap(block, bytes));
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
