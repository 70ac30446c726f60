package dev.kindling.operator.exchange;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.bridge.CatalystValues;
import dev.kindling.bridge.ValueTypes;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchBuilder;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.spark.Scala;
import dev.kindling.testing.Edge;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.junit.jupiter.api.Test;

/** The two hashes of a shuffled row: for its partition, and for its task's checksum. */
class RowHashingTest {
  private static final Dataset<Row> TABLE =
      (Dataset<Row>)
          Edge.stock()
              .sql(
                  """
                  SELECT *, binary(s), make_time(id % 24, 0, 1.5),
                    cast(signum(k) * pow(2, id % 126) AS decimal(38, 0)) - cast(id % 2 AS decimal(1))
                  FROM edge WHERE id < 1000\
                  """);

  private static final InternalRow[] ROWS = TABLE.queryExecution().executedPlan().executeCollect();
  private static final List<DataType> TYPES =
      Stream.of(TABLE.schema().fields()).map(StructField::dataType).toList();
  private static final Batch BATCH = batch(List.of(ROWS));

  @Test
  void partitionsAreSparksForEveryType() {
    SplittableRandom random = new SplittableRandom(7);
    int[] counts = {2, 7, 200, 2000, 4096, Integer.MAX_VALUE};
    for (int round = 0; round < 4 * TYPES.size(); round++) {
      int[] columns = random.ints(1 + round / TYPES.size(), 0, TYPES.size()).toArray();
      columns[0] = round % TYPES.size();
      int partitions = counts[random.nextInt(counts.length)];
      List<Expression> keys =
          IntStream.of(columns)
              .<Expression>mapToObj(i -> new BoundReference(i, TYPES.get(i), true))
              .toList();
      assertThat(keys).allMatch(key -> HashPartitionFunction.hashes(key.dataType()));
      Expression sparks = new HashPartitioning(Scala.seq(keys), partitions).partitionIdExpression();
      int[] expected = Stream.of(ROWS).mapToInt(row -> (Integer) sparks.eval(row)).toArray();
      for (Batch batch : List.of(BATCH, asDictionaries(BATCH))) {
        int[] actual = new int[ROWS.length];
        new HashPartitionFunction.Factory(partitions)
            .open(0)
            .assign(batch.project(columns), actual);
        assertThat(actual).as("%s in %d", keys, partitions).isEqualTo(expected);
      }
    }
  }

  @Test
  void theChecksumIgnoresOrderBatchesAndEncodings() {
    List<InternalRow> shuffled = new ArrayList<>(List.of(ROWS));
    Collections.shuffle(shuffled, new Random(1));
    Batch other = batch(shuffled);
    assertThat(checksum(0, other.slice(0, 77), other.slice(77, ROWS.length - 77)))
        .isEqualTo(checksum(0, BATCH))
        .isEqualTo(checksum(0, asDictionaries(BATCH)));
  }

  @Test
  void theChecksumSeesEveryColumnAndThePartition() {
    Set<Long> seen = new HashSet<>(List.of(checksum(0, BATCH), checksum(1, BATCH)));
    // The same values, but in other rows.
    int[] rotated = IntStream.range(0, ROWS.length).map(row -> (row + 1) % ROWS.length).toArray();
    for (int changed = 0; changed < BATCH.width(); changed++) {
      Vector[] columns =
          IntStream.range(0, BATCH.width()).mapToObj(BATCH::column).toArray(Vector[]::new);
      columns[changed] = columns[changed].gather(new Selection(rotated, rotated.length));
      seen.add(checksum(0, new Batch(ROWS.length, columns)));
    }
    assertThat(seen).hasSize(BATCH.width() + 2);
  }

  private static long checksum(int partition, Batch... batches) {
    RowChecksum checksum = new RowChecksum(TYPES.size());
    int[] partitions = new int[ROWS.length];
    Arrays.fill(partitions, partition);
    Stream.of(batches).forEach(batch -> checksum.add(batch, partitions));
    return checksum.value();
  }

  private static Batch batch(List<InternalRow> rows) {
    BatchBuilder builder = new BatchBuilder(TYPES.stream().map(ValueTypes::of).toList());
    for (InternalRow row : rows) {
      for (int i = 0; i < TYPES.size(); i++) {
        CatalystValues.append(builder.column(i), row.get(i, TYPES.get(i)), TYPES.get(i));
      }
    }
    builder.endRows(rows.size());
    return builder.build();
  }

  private static Batch asDictionaries(Batch batch) {
    int[] ids = Selection.range(0, batch.size()).rows();
    return new Batch(
        batch.size(),
        IntStream.range(0, batch.width())
            .mapToObj(batch::column)
            .map(column -> new DictionaryVector(column, batch.size(), ids, column.validity()))
            .toArray(Vector[]::new));
  }
}
