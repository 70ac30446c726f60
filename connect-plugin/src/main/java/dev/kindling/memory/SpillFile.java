package dev.kindling.memory;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchDecoder;
import dev.kindling.kernels.vector.BatchEncoder;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.ValueType;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.storage.BlockId;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * Batches on the executor's disk, compressed and encrypted as Spark's own spills are, and counted
 * in the task's spill metrics. They are deleted at the task's end at the latest.
 */
public final class SpillFile {
  private static final int BUFFER = 32 << 10;

  /** What was written between two reads. An encrypted stream cannot be reopened to append. */
  private static final class Segment {
    final BlockId block;
    final File file;
    long batches;

    Segment(BlockId block, File file) {
      this.block = block;
      this.file = file;
    }
  }

  private final List<ValueType> types;
  private final TaskContext task = TaskContext.get();
  private final List<Segment> segments = new ArrayList<>();
  private final Set<Closeable> openFiles = new HashSet<>();
  private @Nullable Writer writer;
  private long rows;

  public SpillFile(List<ValueType> types) {
    this.types = types;
    task.addTaskCompletionListener((TaskCompletionListener) _ -> delete());
  }

  public long rows() {
    return rows;
  }

  /** Appends any number of rows. */
  public void write(Batch batch) {
    try {
      if (writer == null) {
        writer = new Writer();
      }
      for (int from = 0; from < batch.size(); ) {
        int count = batch.rowsThatFit(from);
        writer.write(batch.slice(from, count));
        from += count;
      }
      rows += batch.size();
    } catch (IOException e) {
      throw new UncheckedIOException("Kindling could not spill rows to disk", e);
    }
  }

  /** Closes the file and drops the buffers of writing. {@link #read} does that too. */
  public void finish() {
    if (writer != null) {
      try {
        writer.close();
      } catch (IOException e) {
        throw new UncheckedIOException("Kindling could not spill rows to disk", e);
      }
      writer = null;
    }
  }

  /** The rows that have been written so far, in order. No batch spans two that were written. */
  public BatchIterator read() {
    finish();
    return new Reader(List.copyOf(segments));
  }

  /** Ends every reader, and leaves it empty. */
  public void delete() {
    openFiles.forEach(JavaUtils::closeQuietly);
    openFiles.clear();
    segments.forEach(segment -> segment.file.delete());
    segments.clear();
    writer = null;
    rows = 0;
  }

  private final class Writer {
    private final BatchEncoder encoder = new BatchEncoder();
    private final Segment segment;
    private final DataOutputStream out;

    Writer() throws IOException {
      SparkEnv env = SparkEnv.get();
      var block = env.blockManager().diskBlockManager().createTempLocalBlock();
      segment = new Segment(block._1(), block._2());
      segments.add(segment);
      var file = new BufferedOutputStream(new FileOutputStream(segment.file), BUFFER);
      out = new DataOutputStream(env.serializerManager().wrapStream(segment.block, file));
      openFiles.add(out);
    }

    void write(Batch batch) throws IOException {
      encoder.clear();
      encoder.append(batch);
      out.writeInt(encoder.size());
      out.write(encoder.bytes(), 0, encoder.size());
      segment.batches++;
      long heap = (long) Long.BYTES * batch.width() * batch.size();
      task.taskMetrics().incMemoryBytesSpilled(heap + batch.stringBytes(0, batch.size()));
    }

    void close() throws IOException {
      out.close();
      openFiles.remove(out);
      task.taskMetrics().incDiskBytesSpilled(segment.file.length());
    }
  }

  private final class Reader implements BatchIterator {
    private final java.util.Iterator<Segment> unread;
    private final BatchDecoder decoder = new BatchDecoder(types);
    private byte[] bytes = {};
    private @Nullable DataInputStream in;
    private long left;

    Reader(List<Segment> segments) {
      unread = segments.iterator();
    }

    @Override
    public @Nullable Batch next() {
      try {
        while (in == null || left == 0) {
          if (in != null) {
            in.close();
            openFiles.remove(in);
            in = null;
          }
          if (!unread.hasNext()) {
            return null;
          }
          Segment segment = unread.next();
          var file = new BufferedInputStream(new FileInputStream(segment.file), BUFFER);
          in =
              new DataInputStream(
                  SparkEnv.get().serializerManager().wrapStream(segment.block, file));
          openFiles.add(in);
          left = segment.batches;
        }
        task.killTaskIfInterrupted();
        int length = in.readInt();
        if (bytes.length < length) {
          bytes = new byte[length];
        }
        in.readFully(bytes, 0, length);
        left--;
        decoder.clear();
        decoder.append(bytes, 0);
        return decoder.build();
      } catch (IOException e) {
        throw new UncheckedIOException("Kindling could not read rows that it had spilled", e);
      }
    }
  }
}
