package dev.kindling.operator.exchange;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.FlatVector;
import java.io.Serializable;
import org.apache.spark.util.random.XORShiftRandom;

/** Gives rows their partitions, in one task. */
@FunctionalInterface
interface PartitionFunction {
  /** Writes the partition of each row, given the key columns. */
  void assign(Batch keys, int[] partitions);

  /** Travels with the tasks. */
  interface Factory extends Serializable {
    int partitions();

    PartitionFunction open(int mapIndex);
  }

  /** Deals rows in turn, from the partition at which Spark starts for this task. */
  record RoundRobin(int partitions) implements Factory {
    @Override
    public PartitionFunction open(int mapIndex) {
      int start = partitions == 1 ? 0 : new XORShiftRandom(mapIndex).nextInt(partitions);
      return new PartitionFunction() {
        private int last = start;

        @Override
        public void assign(Batch keys, int[] into) {
          for (int row = 0; row < keys.size(); row++) {
            last = last + 1 == partitions ? 0 : last + 1;
            into[row] = last;
          }
        }
      };
    }
  }

  /** The one key is the partition. As in Spark, null means the first. */
  record Given(int partitions) implements Factory {
    @Override
    public PartitionFunction open(int mapIndex) {
      return (keys, into) -> {
        FlatVector ids = keys.column(0).flat();
        for (int row = 0; row < keys.size(); row++) {
          into[row] = ids.isNull(row) ? 0 : (int) ids.values()[row];
        }
      };
    }
  }
}
