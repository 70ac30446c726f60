package dev.kindling.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.testing.LocalSpark;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.classic.SparkSession;
import org.junit.jupiter.api.Test;

class BatchBufferTest {
  private static final int ROWS = 9000;

  @Test
  void rowsComeBackInOrderThoughTheySpillWhileWrittenAndRead() {
    var spark = new JavaSparkContext(((SparkSession) LocalSpark.session()).sparkContext());
    List<Long> spilled = spark.parallelize(List.of(0), 1).map(_ -> fillAndRead()).collect();
    assertThat(spilled.getFirst()).isPositive();
  }

  @Test
  void aFewRowsDoNotKeepALargeDictionaryAlive() {
    var spark = new JavaSparkContext(((SparkSession) LocalSpark.session()).sparkContext());
    List<Integer> held = spark.parallelize(List.of(0), 1).map(_ -> bytesHeldForOneRow()).collect();
    assertThat(held.getFirst()).isBetween(3, 100);
  }

  private static int bytesHeldForOneRow() {
    var entries =
        new BytesVector(1, new byte[2 * Batch.MAX_BYTES], new int[] {5}, new int[] {3}, null);
    BatchBuffer buffer = new BatchBuffer(List.of(ValueType.BYTES));
    buffer.add(new Batch(1, DictionaryVector.constant(entries, 1)));
    return buffer.read().next().column(0).bytes().data().length;
  }

  private static long fillAndRead() {
    BatchBuffer buffer = new BatchBuffer(List.of(ValueType.LONG));
    MemoryReservation rival = new MemoryReservation(TaskContext.get(), () -> false);
    for (int spillAt : new int[] {0, 2000, 5000, ROWS}) {
      for (int first = 0; first < ROWS; first += 300) {
        long[] values = java.util.stream.LongStream.range(first, first + 300).toArray();
        buffer.add(new Batch(300, new FlatVector(ValueType.LONG, 300, values, null)));
        if (first == 3000) {
          assertThat(rival.resize(1L << 50)).isFalse();
        }
      }
      for (int pass = 0; pass < 2; pass++) {
        BatchIterator batches = buffer.read();
        long next = 0;
        for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
          if (next >= spillAt) {
            assertThat(rival.resize(1L << 50)).isFalse();
          }
          for (int row = 0; row < batch.size(); row++) {
            assertThat(batch.column(0).flat().values()[row]).isEqualTo(next++);
          }
        }
        assertThat(next).isEqualTo(ROWS).isEqualTo(buffer.rows());
      }
      buffer.clear();
      assertThat(TaskContext.get().taskMemoryManager().getMemoryConsumptionForThisTask()).isZero();
    }
    return TaskContext.get().taskMetrics().diskBytesSpilled();
  }
}
