package dev.kindling.operator.sort;

import dev.kindling.kernels.sort.RowSorter;
import dev.kindling.kernels.sort.SortField;
import dev.kindling.kernels.sort.SortedMerge;
import dev.kindling.kernels.sort.Threshold;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchBuilder;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.memory.MemoryReservation;
import dev.kindling.memory.SpillFile;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/**
 * A task's rows in order, stably, or the first so many of them. It gathers rows for as long as the
 * task grants memory, writes each such run to disk in order, and merges the runs.
 */
public final class ExternalSort implements BatchIterator {
  /** A run ends here at the latest, which keeps each of its arrays under 2 GB. */
  private static final long MAX_RUN_BYTES = 2L << 30;

  /** What a merge may hold of its runs. A round costs a search in each, so they are few as well. */
  private static final long MERGE_BYTES = 16 << 20;

  private static final int MAX_MERGED_RUNS = 64;

  private final BatchIterator input;
  private final List<ValueType> types;
  private final List<SortField> fields;
  private final long limit;
  private final int sortBytesPerRow;
  private final List<BatchIterator> runs = new ArrayList<>();
  private BatchBuilder buffer;
  private long bufferBytes;
  private long widestRow = 1;
  private @Nullable MemoryReservation memory;
  private @Nullable Threshold threshold;
  private @Nullable HeldRows lastRun;
  private @Nullable BatchIterator output;

  /** The limit is {@link Long#MAX_VALUE} for all rows. */
  public ExternalSort(
      BatchIterator input, List<ValueType> types, List<SortField> fields, long limit) {
    this.input = input;
    this.types = types;
    this.fields = fields;
    this.limit = limit;
    sortBytesPerRow = RowSorter.bytesPerRow(types, fields);
    buffer = new BatchBuilder(types);
  }

  @Override
  public @Nullable Batch next() {
    if (output == null) {
      BatchIterator candidates = ((BatchIterator) this::nextCandidates).bounded();
      for (Batch batch = candidates.next(); batch != null; batch = candidates.next()) {
        add(batch);
      }
      output = finish().limited(0, limit);
    }
    Batch batch = output.next();
    if (batch == null && memory != null) {
      memory.release();
    }
    return batch;
  }

  private @Nullable Batch nextCandidates() {
    while (true) {
      Batch batch = input.next();
      // Spark has computed every column of a row before it compares the row, errors included.
      if (batch == null || threshold == null || batch.hasFailures()) {
        return batch;
      }
      Selection rows = threshold.rowsBefore(batch);
      if (rows.count() > 0) {
        return rows.count() == batch.size() ? batch : batch.select(rows);
      }
    }
  }

  private void add(Batch batch) {
    long stringBytes = batch.stringBytes(0, batch.size());
    widestRow = Math.max(widestRow, bytesFor(batch.size(), stringBytes) / batch.size());
    long needed = bytesFor(buffer.size() + batch.size(), buffer.stringBytes() + stringBytes);
    if (needed > MAX_RUN_BYTES || !reserve(needed)) {
      spill();
      if (memory != null) {
        memory.release();
      }
    }
    buffer.append(batch);
    bufferBytes = bytesFor(buffer.size(), buffer.stringBytes());
    if (buffer.size() / 2 >= Math.max(limit, Batch.MAX_ROWS / 4)) {
      BatchIterator best = sortBuffer();
      for (Batch rows = best.next(); rows != null; rows = best.next()) {
        buffer.append(rows);
      }
    }
  }

  private long bytesFor(long rows, long stringBytes) {
    return HeldRows.bytesToBuild(types, rows, stringBytes) + rows * sortBytesPerRow;
  }

  private boolean reserve(long bytes) {
    if (bytes <= HeldRows.FREE_BYTES) {
      return true;
    }
    if (memory == null) {
      TaskContext task = TaskContext.get();
      if (task == null) {
        // The driver merges the tasks' top rows, and like Spark holds them all.
        return true;
      }
      memory = new MemoryReservation(task, this::spill);
    }
    return memory.resize(bytes);
  }

  private boolean spill() {
    if (lastRun != null) {
      return lastRun.spill();
    }
    if (buffer.size() == 0) {
      return false;
    }
    HeldRows run = sortBuffer();
    runs.add(run);
    return run.spill();
  }

  /** Takes the buffer's rows, up to the limit, and starts another buffer. */
  private HeldRows sortBuffer() {
    Batch rows = buffer.build();
    buffer = new BatchBuilder(types);
    int[] order = RowSorter.sort(rows, fields);
    int count = (int) Math.min(limit, order.length);
    if (count == limit && count > 0) {
      threshold = new Threshold(rows, order[count - 1], fields);
    }
    return new HeldRows(rows, order, count, types, bufferBytes);
  }

  private BatchIterator finish() {
    long held = buffer.retainedBytes() + (long) Integer.BYTES * buffer.size();
    lastRun = sortBuffer();
    if (memory != null) {
      memory.resize(Math.min(held, memory.bytes()));
    }
    if (runs.isEmpty()) {
      return lastRun;
    }
    runs.add(lastRun);
    long fixedBytes = bytesFor(Batch.MAX_ROWS, Batch.MAX_BYTES);
    long batchBytes = Math.min(widestRow * Batch.MAX_ROWS, widestRow + fixedBytes);
    int fanIn = Math.clamp(MERGE_BYTES / batchBytes, 2, MAX_MERGED_RUNS);
    // Only neighbours are merged, which keeps ties in order, and no more of them than is needed.
    for (int at = 0; runs.size() > fanIn; at = at + 2 < runs.size() ? at + 1 : 0) {
      int count = Math.min(Math.min(fanIn, runs.size() - fanIn + 1), runs.size() - at);
      List<BatchIterator> neighbours = runs.subList(at, at + count);
      BatchIterator merged = toDisk(new SortedMerge(neighbours, types, fields));
      neighbours.clear();
      runs.add(at, merged);
    }
    return new SortedMerge(runs, types, fields);
  }

  private BatchIterator toDisk(BatchIterator rows) {
    SpillFile file = new SpillFile(types);
    for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
      file.write(batch);
    }
    BatchIterator written = file.read();
    return () -> {
      Batch batch = written.next();
      if (batch == null) {
        file.delete();
      }
      return batch;
    };
  }
}
