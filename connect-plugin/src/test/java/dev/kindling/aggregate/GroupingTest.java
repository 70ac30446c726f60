package dev.kindling.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.exec.KindlingAggregate;
import dev.kindling.support.Scala;
import dev.kindling.testing.LocalSpark;
import dev.kindling.testing.Outcome;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.classic.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import scala.Function1;
import scala.collection.Iterator;

/** Grouped aggregates with more keys than fit, or than repay being held. */
class GroupingTest {
  private static final String FUSED = "spark.kindling.tier=fused";

  @Test
  void keysThatHardlyRepeatAreHandedOnEarly() {
    assertThat(partialRows("max(id)")).isGreaterThan(600_000);
  }

  @Test
  void aSumOfDoublesIsHeldToTheEnd() {
    assertThat(partialRows("sum(id / 3)")).isEqualTo(600_000);
  }

  @Test
  void refusedMemoryFlushesAndChangesNoAnswer() {
    String sql =
        "SELECT cast(id % 9000 AS string) AS s, sum(cast(id AS decimal(20,2))), count(*) FROM range(0, 40000, 1, 1) GROUP BY 1";
    KindlingAggregate partial = partial(sql);
    int[] rows =
        partial
            .execute()
            .mapPartitionsInternal(new Starved(), false, Scala.tag(Integer.class))
            .toJavaRDD()
            .collect()
            .stream()
            .mapToInt(n -> n)
            .toArray();
    assertThat(rows[0]).as("rows handed on").isGreaterThan(9000);
    assertThat(rows[1]).as("rows counted").isEqualTo(40_000);
  }

  @Test
  void groupsBeingHandedOnSpillForTheOperatorAbove() {
    KindlingAggregate partial =
        partial("SELECT id % 9000, count(*) FROM range(0, 40000, 1, 1) GROUP BY 1");
    assertThat(
            partial
                .execute()
                .mapPartitionsInternal(new Greedy(), false, Scala.tag(Integer.class))
                .toJavaRDD()
                .collect())
        .containsExactly(9000, 40_000, 1);
  }

  @Test
  void groupsComeInSparksOrder() {
    String sql = "SELECT nullif(id * 7 % 11, 3), count(*) FROM range(0, 99, 1, 3) GROUP BY 1";
    List<Row> expected = LocalSpark.stock().sql(sql).collectAsList();
    assertThat(LocalSpark.session(FUSED).sql(sql).collectAsList()).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"id % 1", "nullif(id % 5, 2)", "id div 900", "id * 7919 % 3001 * 1000003"})
  void sumsAreSparksHoweverManyGroupsABlockHas(String key) {
    for (String functions :
        List.of(
            "count(*), count(nullif(id % 7, 1)), sum(int(id) - 5000), avg(nullif(id % 11, 3))",
            "sum(cast(id - 7000 AS decimal(12, 2))), try_sum(id * 9000000000000), max(id)",
            "sum(id * 900000000000000)")) {
      String sql =
          "SELECT %s, %s FROM range(0, 10000, 1, 1) WHERE id %% 13 <> 4 GROUP BY 1"
              .formatted(key, functions);
      assertThat(partial(sql)).isNotNull();
      Outcome.of(LocalSpark.session(FUSED), sql)
          .assertSameAs(Outcome.of(LocalSpark.stock(), sql), sql);
    }
  }

  @Test
  void aSignallingNanIsTheGreatestDouble(@TempDir Path folder) {
    String files = folder.resolve("doubles").toString();
    double nan = Double.longBitsToDouble(0x7FF0_0000_0000_0DEFL);
    LocalSpark.stock()
        .createDataset(List.of(nan, 1.0), Encoders.DOUBLE())
        .coalesce(1)
        .write()
        .parquet(files);
    String sql =
        "SELECT max(value), min(value) FROM parquet.`" + files + "` GROUP BY isnull(value)";
    assertThat(partial(sql)).isNotNull();
    Row extremes = LocalSpark.session(FUSED).sql(sql).first();
    assertThat(extremes.getDouble(0)).isNaN();
    assertThat(extremes.getDouble(1)).isOne();
  }

  private static long partialRows(String function) {
    return partial("SELECT id % 600000, " + function + " FROM range(0, 700000, 1, 1) GROUP BY 1")
        .execute()
        .count();
  }

  private static KindlingAggregate partial(String sql) {
    SparkSession session = LocalSpark.session(FUSED, "spark.sql.adaptive.enabled=false");
    return (KindlingAggregate)
        session
            .sql(sql)
            .queryExecution()
            .executedPlan()
            .find(KindlingAggregate.class::isInstance)
            .get();
  }

  /** Takes all the memory that the task can get. */
  private static MemoryConsumer hog() {
    MemoryConsumer hog =
        new MemoryConsumer(TaskContext.get().taskMemoryManager(), MemoryMode.ON_HEAP) {
          @Override
          public long spill(long size, MemoryConsumer trigger) {
            return 0;
          }
        };
    hog.acquireMemory(1L << 40);
    return hog;
  }

  private static int counted(InternalRow row) {
    return (int) row.getLong(row.numFields() - 1);
  }

  private record Starved()
      implements Function1<Iterator<InternalRow>, Iterator<Integer>>, Serializable {
    @Override
    public Iterator<Integer> apply(Iterator<InternalRow> input) {
      int rows = 0;
      int counted = 0;
      // Or Spark's cleaner could free earlier tests' broadcasts, and the aggregate get that memory.
      synchronized (SparkEnv.get().memoryManager()) {
        MemoryConsumer hog = hog();
        for (; input.hasNext(); rows++) {
          counted += counted(input.next());
        }
        hog.freeMemory(hog.getUsed());
      }
      return Scala.seq(List.of(rows, counted)).iterator();
    }
  }

  private record Greedy()
      implements Function1<Iterator<InternalRow>, Iterator<Integer>>, Serializable {
    @Override
    public Iterator<Integer> apply(Iterator<InternalRow> input) {
      InternalRow first = input.next();
      MemoryConsumer hog = hog();
      int rows = 1;
      int counted = counted(first);
      for (; input.hasNext(); rows++) {
        counted += counted(input.next());
      }
      hog.freeMemory(hog.getUsed());
      int spilled = Long.signum(TaskContext.get().taskMetrics().diskBytesSpilled());
      return Scala.seq(List.of(rows, counted, spilled)).iterator();
    }
  }
}
