package dev.kindling.operator.broadcast;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.exec.Tasks;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.spark.Scala;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskContext$;
import org.apache.spark.serializer.KryoSerializer;
import org.apache.spark.serializer.SerializerInstance;
import org.junit.jupiter.api.Test;

class BroadcastRowsTest {
  private final SerializerInstance kryo =
      new KryoSerializer(new SparkConf(false).set("spark.kryo.registrationRequired", "true"))
          .newInstance();

  @Test
  void rowsPassKryoUnregisteredAndMakeOneTableInAJvm() {
    var columns = new KeyedColumns(List.of(ValueType.LONG), 1, new int[] {0});
    long[] secondIsNull = {0b101};
    Batch batch =
        new Batch(3, new FlatVector(ValueType.LONG, 3, new long[] {7, 0, 9}, secondIsNull));
    byte[][] result =
        TaskContext$.MODULE$.withTaskContext(
            TaskContext$.MODULE$.empty(),
            () ->
                new CollectedPartition.Collector(columns, null)
                    .apply(TaskContext.get(), Tasks.iterator(BatchIterator.over(batch))));
    CollectedPartition partition = CollectedPartition.fromBytes(sent(result));

    byte[][] received = sent(new BroadcastRows(columns, List.of(partition, partition)).toBytes());

    BroadcastRows rows = BroadcastRows.fromBytes(received);
    assertThat(rows.rows()).isEqualTo(6);
    assertThat(rows.hasNullKey()).isTrue();
    assertThat(rows.table().keys()).isEqualTo(2);
    assertThat(rows.table().rows().column(0).flat().values()[5]).isEqualTo(9);
    assertThat(BroadcastRows.fromBytes(received).table()).isSameAs(rows.table());
  }

  private byte[][] sent(byte[][] value) {
    var tag = Scala.tag(byte[][].class);
    return kryo.deserialize(kryo.serialize(value, tag), tag);
  }
}
