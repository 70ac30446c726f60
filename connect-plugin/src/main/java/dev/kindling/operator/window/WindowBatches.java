package dev.kindling.operator.window;

import dev.kindling.kernels.sort.KeyChanges;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchBuilder;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.memory.MemoryReservation;
import dev.kindling.operator.sort.HeldRows;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/**
 * Computes a window over sorted batches. It gathers rows up to the last partition that begins in a
 * batch and evaluates all those partitions together, so a tiny one has no cost of its own.
 *
 * <p>Spark's evaluator takes the rest of the task, from the start of a partition, if that partition
 * does not fit in memory, if a sum might overflow, or if an argument has raised an error.
 */
final class WindowBatches implements BatchIterator {
  /** Keeps each array of a partition under 2 GB, also where a default doubles a column. */
  private static final long MAX_BYTES = 2L << 30;

  /** For a row: its partition and peers, and the widest scratch arrays of a function. */
  private static final int WORK_BYTES = 48;

  /** For a row and a call: its frame, and a result of 128 bits. */
  private static final int CALL_BYTES = 24;

  private final WindowStage window;
  private final BatchIterator input;
  private final KeyChanges partitions;

  /** The rows that are not yet evaluated. Between batches they are those of one partition. */
  private BatchBuilder buffer;

  private long bufferBytes;

  /** The part of the input's batch that is not yet in the buffer. */
  private @Nullable Batch pending;

  private @Nullable MemoryReservation memory;

  /** Evaluated rows; or after {@link #handOver}, the buffer's rows on their way to Spark. */
  private @Nullable HeldRows held;

  private @Nullable BatchIterator fromSpark;

  WindowBatches(WindowStage window, BatchIterator input) {
    this.window = window;
    this.input = window.operands().project(input);
    partitions = new KeyChanges(window.partitionKey());
    buffer = new BatchBuilder(window.types());
  }

  @Override
  public @Nullable Batch next() {
    while (fromSpark == null) {
      if (held != null) {
        Batch batch = held.next();
        if (batch != null) {
          return batch;
        }
        held = null;
        buffer.clear();
        release();
      }
      if (!advance()) {
        return null;
      }
    }
    return fromSpark.next();
  }

  /** Takes one step through the input, and says whether there was one to take. */
  private boolean advance() {
    if (pending != null) {
      take(pending, pending.size());
      return true;
    }
    Batch batch = input.next();
    pending = batch;
    if (fromSpark != null) {
      // An operator below has claimed the buffer's memory.
      return true;
    }
    if (batch == null) {
      return evaluate();
    }
    if (batch.hasFailures()) {
      handOver();
      return true;
    }
    int lastStart = lastSetBit(partitions.next(batch));
    if (lastStart >= 0) {
      take(batch, lastStart);
      evaluate();
    }
    return true;
  }

  private static int lastSetBit(long[] bits) {
    int word = bits.length - 1;
    while (word > 0 && bits[word] == 0) {
      word--;
    }
    return (word + 1) * Long.SIZE - 1 - Long.numberOfLeadingZeros(bits[word]);
  }

  /** Moves the first rows of the pending batch to the buffer, if there is memory for them. */
  private void take(Batch batch, int count) {
    long rows = (long) buffer.size() + count;
    long strings = buffer.stringBytes() + batch.stringBytes(0, count);
    long bytes =
        HeldRows.bytesToBuild(window.types(), rows, strings)
            + strings * copiesOfStrings()
            + rows * (WORK_BYTES + (long) CALL_BYTES * window.calls().size());
    if (bytes > MAX_BYTES || !reserve(bytes)) {
      handOver();
      spill();
      release();
    } else if (count > 0) {
      buffer.append(batch.slice(0, count));
      bufferBytes = bytes;
      pending = count == batch.size() ? null : batch.slice(count, batch.size() - count);
    }
  }

  private int copiesOfStrings() {
    int copies = 0;
    for (WindowCall call : window.calls()) {
      if (call instanceof LeadCall lead
          && lead.defaults() != LeadCall.NO_DEFAULT
          && window.types().get(lead.column()) == ValueType.BYTES) {
        copies += 2;
      }
    }
    return copies;
  }

  /** Evaluates the buffer's rows, and says whether it had any. */
  private boolean evaluate() {
    if (buffer.size() == 0) {
      return false;
    }
    Batch batch = buffer.build();
    WindowRows rows = new WindowRows(batch, window.partitionKey(), window.order());
    Vector[] results = new Vector[window.calls().size()];
    for (int i = 0; i < results.length; i++) {
      Vector result = window.calls().get(i).evaluate(rows);
      if (result == null) {
        handOver();
        return true;
      }
      results[i] = result;
    }
    Batch output = batch.columns(0, window.inputWidth()).concat(new Batch(batch.size(), results));
    held = new HeldRows(output, null, output.size(), window.outputTypes(), bufferBytes);
    if (bufferBytes > HeldRows.FREE_BYTES) {
      buffer = new BatchBuilder(window.types());
    }
    return true;
  }

  private void handOver() {
    int width = window.inputWidth();
    HeldRows buffered =
        new HeldRows(
            buffer.build().columns(0, width),
            null,
            buffer.size(),
            window.types().subList(0, width),
            bufferBytes);
    held = buffered;
    buffer = new BatchBuilder(window.types());
    fromSpark =
        window
            .spark()
            .evaluate(
                () -> {
                  Batch batch = buffered.next();
                  if (batch != null) {
                    return batch;
                  }
                  release();
                  batch = pending != null ? pending : input.next();
                  pending = null;
                  return batch == null ? null : batch.columns(0, width);
                });
  }

  private boolean reserve(long bytes) {
    if (bytes <= HeldRows.FREE_BYTES) {
      return true;
    }
    if (memory == null) {
      memory = new MemoryReservation(TaskContext.get(), this::spill);
    }
    return memory.resize(bytes);
  }

  private void release() {
    if (memory != null) {
      memory.release();
    }
  }

  private boolean spill() {
    if (held == null && bufferBytes > HeldRows.FREE_BYTES && buffer.size() > 0) {
      handOver();
    }
    return held != null && held.spill();
  }
}
