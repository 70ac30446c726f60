package dev.kindling.operator.exchange;

import dev.kindling.kernels.vector.ValueType;
import dev.kindling.memory.MemoryReservation;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.TaskContext;
import scala.Tuple2;
import scala.collection.AbstractIterator;

/** A map task's chunks, each with its partition, for a shuffle manager's own writer. */
final class ChunkRecords extends AbstractIterator<Object> {
  private final MapInput input;
  private final ShuffleDependency<?, ?, ?> dependency;
  private final Deque<Tuple2<Integer, byte[]>> ready = new ArrayDeque<>();
  private final BatchPartitioner partitioner;
  private final MemoryReservation memory;
  private boolean ended;

  ChunkRecords(
      MapInput input,
      List<ValueType> types,
      ShuffleDependency<?, ?, ?> dependency,
      TaskContext task) {
    this.input = input;
    this.dependency = dependency;
    partitioner =
        new BatchPartitioner(
            types,
            dependency.partitioner().numPartitions(),
            (partition, chunk, _) -> ready.add(new Tuple2<>(partition, chunk)));
    memory = new MemoryReservation(task, () -> false);
  }

  @Override
  public boolean hasNext() {
    while (ready.isEmpty() && !ended) {
      ended = !input.feed(partitioner);
      if (ended || !memory.resize(partitioner.retainedBytes())) {
        partitioner.shrink();
        memory.release();
      }
      if (ended && dependency.rowBasedChecksums().length > 0) {
        dependency.rowBasedChecksums()[0].update(0, input.checksum());
      }
    }
    return !ready.isEmpty();
  }

  @Override
  public Tuple2<Integer, byte[]> next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return ready.remove();
  }
}
