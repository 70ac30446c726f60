package dev.kindling.operator.join;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.memory.BatchBuffer;
import dev.kindling.memory.SpillFile;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Rows of one side of a join, kept in memory or on disk, and what a table of them would take. */
final class StoredRows {
  private final List<ValueType> types;
  private final Consumer<Batch> add;
  private final Supplier<BatchIterator> read;
  private final Runnable delete;
  private long rows;
  private long stringBytes;

  private StoredRows(
      List<ValueType> types, Consumer<Batch> add, Supplier<BatchIterator> read, Runnable delete) {
    this.types = types;
    this.add = add;
    this.read = read;
    this.delete = delete;
  }

  /** In memory, for as long as that is granted. */
  static StoredRows buffered(List<ValueType> types) {
    BatchBuffer buffer = new BatchBuffer(types);
    return new StoredRows(types, buffer::add, buffer::read, buffer::clear);
  }

  static StoredRows in(SpillFile file, List<ValueType> types) {
    return new StoredRows(types, file::write, file::read, file::delete);
  }

  void add(Batch batch) {
    add.accept(batch);
    rows += batch.size();
    stringBytes += batch.stringBytes(0, batch.size());
  }

  long rows() {
    return rows;
  }

  long tableBytes() {
    return TableMemory.estimate(types, rows, stringBytes);
  }

  BatchIterator read() {
    return read.get();
  }

  /** Reads the rows for the last time, and then deletes them. */
  BatchIterator drain() {
    return Batches.andThen(read(), delete);
  }

  void delete() {
    delete.run();
  }
}
