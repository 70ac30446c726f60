package dev.kindling.memory;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchBuilder;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/**
 * Copies of rows, in order, charged to the task. The oldest go to disk when memory is refused or
 * another consumer wants it, even while they are being read.
 */
public final class BatchBuffer {
  private final List<ValueType> types;
  private final MemoryReservation memory = new MemoryReservation(TaskContext.get(), this::spill);

  // The rows are those of the file, then of the pages, then of the tail.
  private @Nullable SpillFile file;
  private final List<Batch> pages = new ArrayList<>();
  private BatchBuilder tail;

  private long rows;
  private long spilledRows;
  private long spilledPages;
  private long pageBytes;

  public BatchBuffer(List<ValueType> types) {
    this.types = types;
    tail = new BatchBuilder(types);
  }

  public long rows() {
    return rows;
  }

  /** Copies any number of rows. An iterator that was made before must not be used after this. */
  public void add(Batch batch) {
    for (int from = 0; from < batch.size(); ) {
      int count = batch.rowsThatFit(from);
      if (tail.size() + count > Batch.MAX_ROWS || tail.stringBytes() >= Batch.MAX_BYTES) {
        endPage();
      }
      tail.append(withoutLargeDictionaries(batch.slice(from, count)));
      from += count;
    }
    rows += batch.size();
  }

  public BatchIterator read() {
    return new Reader();
  }

  /** Drops every row, and gives back the memory. */
  public void clear() {
    if (file != null) {
      file.delete();
    }
    pages.clear();
    // The task keeps this buffer until it ends, and may make one for each of many partitions.
    tail = new BatchBuilder(types);
    rows = 0;
    spilledRows = 0;
    spilledPages = 0;
    pageBytes = 0;
    memory.release();
  }

  /** Ids would keep all of their entries alive, uncharged. Those may be a whole table of a join. */
  private static Batch withoutLargeDictionaries(Batch batch) {
    Vector[] columns = new Vector[batch.width()];
    for (int i = 0; i < columns.length; i++) {
      Vector column = batch.column(i).load();
      boolean large =
          column instanceof DictionaryVector ids
              && ids.entries() instanceof BytesVector entries
              && entries.data().length > Batch.MAX_BYTES;
      columns[i] = large ? column.bytes() : column;
    }
    return new Batch(batch.size(), columns);
  }

  /** The tail is one batch, which every operator may hold without asking. */
  private void endPage() {
    pages.add(tail.build());
    pageBytes += tail.retainedBytes();
    tail = new BatchBuilder(types);
    if (!memory.resize(pageBytes)) {
      spill();
      memory.release();
    }
  }

  private boolean spill() {
    if (pages.isEmpty()) {
      return false;
    }
    if (file == null) {
      file = new SpillFile(types);
    }
    for (Batch page : pages) {
      file.write(page);
      spilledRows += page.size();
    }
    spilledPages += pages.size();
    pages.clear();
    pageBytes = 0;
    return true;
  }

  private final class Reader implements BatchIterator {
    private long position;
    private BatchIterator fromDisk = () -> null;

    /** The next page, counting the spilled ones. */
    private long page;

    @Override
    public @Nullable Batch next() {
      if (position == rows) {
        return null;
      }
      Batch batch;
      if (position < spilledRows) {
        batch = nextFromDisk();
        page = spilledPages;
      } else {
        int index = (int) (page++ - spilledPages);
        batch = index < pages.size() ? pages.get(index) : tail.build();
      }
      position += batch.size();
      return batch;
    }

    private Batch nextFromDisk() {
      Batch batch = fromDisk.next();
      if (batch != null) {
        return batch;
      }
      fromDisk = Objects.requireNonNull(file).read();
      for (long skipped = 0; skipped < position; ) {
        skipped += Objects.requireNonNull(fromDisk.next()).size();
      }
      return Objects.requireNonNull(fromDisk.next());
    }
  }
}
