package dev.kindling.exec;

import dev.kindling.aggregate.Accumulator;
import dev.kindling.aggregate.Aggregator;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.data.Lane;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Function1;
import scala.collection.Iterator;

/** Aggregates one partition into one row of buffers. */
record AggregateTask(
    Kernel kernel,
    List<Aggregator> aggregators,
    List<Integer> arguments,
    int fields,
    Counters counters)
    implements Function1<Iterator<ColumnarBatch>, Iterator<InternalRow>>, Serializable {
  /** Stands for the argument of {@code count(*)}: it is never null, and its values are not read. */
  private static final Column EVERY_ROW = new Column(Lane.BOOL);

  static {
    Arrays.fill(EVERY_ROW.valid(), -1L);
  }

  /** Lazy, as Spark's operators are: a consumer that asks for no row starts no work. */
  @Override
  public Iterator<InternalRow> apply(Iterator<ColumnarBatch> input) {
    return Iterator.single(input).map(this::aggregate);
  }

  private InternalRow aggregate(Iterator<ColumnarBatch> input) {
    BlockRunner runner = new BlockRunner(kernel, counters);
    List<Accumulator> accumulators = Aggregator.start(aggregators);
    long[] live = new long[Block.WORDS];
    while (input.hasNext()) {
      ColumnarBatch batch = input.next();
      for (int from = 0; from < batch.numRows(); from += Block.ROWS) {
        var error = runner.run(batch, from, Math.min(Block.ROWS, batch.numRows() - from));
        // A sum may overflow in the rows before the one that raised, and then that error is first.
        accumulate(runner, accumulators, live);
        if (error != null) {
          throw error;
        }
      }
      batch.closeIfFreeable();
    }
    int bytes = UnsafeRow.calculateBitSetWidthInBytes(fields) + fields * Long.BYTES;
    UnsafeRow buffer = UnsafeRow.createFromByteArray(bytes, fields);
    int field = 0;
    for (Accumulator accumulator : accumulators) {
      field = accumulator.write(buffer, field);
    }
    counters.rowsOut().add(1L);
    return buffer;
  }

  private void accumulate(BlockRunner runner, List<Accumulator> accumulators, long[] live) {
    long[] selected = runner.selected();
    for (int i = 0; i < accumulators.size(); i++) {
      int argument = arguments.get(i);
      Column values =
          argument == KindlingAggregate.NO_ARGUMENT ? EVERY_ROW : runner.outputs().get(argument);
      long[] valid = values.valid();
      for (int word = 0; word < Block.WORDS; word++) {
        live[word] = selected[word] & valid[word];
      }
      int count = Bits.count(live);
      if (count > 0) {
        accumulators.get(i).add(values, live, count);
      }
    }
  }
}
