package dev.kindling.operator.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.exec.Tasks;
import dev.kindling.spark.Scala;
import dev.kindling.testing.LocalSpark;
import dev.kindling.testing.Outcome;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.Test;
import scala.collection.Iterator;

/** Grouped aggregates with more keys than fit, or than repay being held. */
class AggregateMemoryTest {
  private static final String[] SETTINGS = {
    "spark.kindling.tier=fused",
    "spark.sql.adaptive.enabled=false",
    "spark.sql.shuffle.partitions=1"
  };

  @Test
  void keysThatHardlyRepeatPassThroughUntilTheyDo() {
    assertThat(partial("max(id)").execute().count()).isBetween(200_000L, 350_000L);
  }

  @Test
  void aSumOfDoublesIsHeldToTheEnd() {
    assertThat(partial("sum(id / 3)").execute().count()).isEqualTo(70_000);
  }

  @Test
  void rowsThatPassThroughAreMergedLikeAnyBuffers() {
    String sql =
        """
        SELECT bit_xor(xxhash64(*)), count(*) FROM (
          SELECT string(id % 70000), count(*), count(nullif(id % 3, 1)), sum(int(id)) FILTER (WHERE id % 5 = 0), avg(CAST(id AS decimal(20, 2))), min(id)
          FROM range(0, 90000, 1, 1) WHERE id % 99 > 0 GROUP BY 1)
        """;
    Outcome.of(LocalSpark.session(SETTINGS), sql)
        .assertSameAs(Outcome.of(LocalSpark.stock(), sql), sql);
  }

  /** Each group's rows are far apart, so they meet again only on disk. */
  @Test
  void aFinalStepThatIsRefusedMemorySpillsAndChangesNoBit() {
    String sql =
        """
        SELECT k, sum(d), var_pop(d), first(id), last(id), sum(CAST(id AS decimal(30, 0)) * 100000000000000000), count(nullif(id % 3, 1))
        FROM (SELECT id, repeat(string(id % 30000), 150) AS k, id / 7 AS d FROM range(0, 70000, 1, 3)) GROUP BY k
        """;
    Digest starved = digest(plan(sql, LocalSpark.session(SETTINGS)), Pressure.FROM_THE_START);
    assertThat(starved.spilled()).isTrue();
    assertThat(starved.rows()).isEqualTo(30_000);
    assertThat(starved.hash())
        .isEqualTo(digest(plan(sql, LocalSpark.session(SETTINGS)), Pressure.NONE).hash());
  }

  @Test
  void aPartialStepThatIsRefusedMemoryFlushes() {
    SparkPlan partial = partial("sum(id / 3)");
    Digest starved = digest(partial, Pressure.FROM_THE_START);
    assertThat(starved.rows()).isGreaterThan(70_000);
    assertThat(starved.spilled()).isFalse();
  }

  @Test
  void groupsBeingHandedOnSpillForTheOperatorAbove() {
    String sql = "SELECT id % 90000, max(id / 3), first(id) FROM range(0, 100000, 1, 1) GROUP BY 1";
    SparkPlan plan = plan(sql, LocalSpark.session(SETTINGS));
    for (SparkPlan step : List.of(plan, plan.children().head())) {
      Digest pressed = digest(step, Pressure.AFTER_ONE_ROW);
      assertThat(pressed).isEqualTo(new Digest(90_000, digest(step, Pressure.NONE).hash(), true));
    }
  }

  private static SparkPlan partial(String function) {
    String sql = "SELECT id % 70000, " + function + " FROM range(0, 500000, 1, 1) GROUP BY 1";
    return plan(sql, LocalSpark.session(SETTINGS)).children().head();
  }

  /** The last step. */
  private static SparkPlan plan(String sql, SparkSession session) {
    return session
        .sql(sql)
        .queryExecution()
        .executedPlan()
        .find(node -> node.nodeName().equals("KindlingAggregate"))
        .get();
  }

  private static Digest digest(SparkPlan plan, Pressure pressure) {
    return Tasks.mapPartitions(plan.execute(), new Reader(pressure), Digest.class)
        .toJavaRDD()
        .collect()
        .getFirst();
  }

  private enum Pressure {
    NONE,
    FROM_THE_START,
    AFTER_ONE_ROW
  }

  private record Digest(int rows, long hash, boolean spilled) implements Serializable {}

  private record Reader(Pressure pressure) implements Tasks.PartitionFunction<InternalRow, Digest> {
    @Override
    public Iterator<Digest> apply(Iterator<InternalRow> input) {
      MemoryConsumer hog =
          new MemoryConsumer(TaskContext.get().taskMemoryManager(), MemoryMode.ON_HEAP) {
            @Override
            public long spill(long size, MemoryConsumer trigger) {
              return 0;
            }
          };
      int rows = 0;
      long hash = 0;
      // Or Spark's cleaner could free earlier tests' broadcasts, and the aggregate get that memory.
      synchronized (SparkEnv.get().memoryManager()) {
        if (pressure == Pressure.FROM_THE_START) {
          hog.acquireMemory(1L << 40);
        }
        for (; input.hasNext(); rows++) {
          hash += input.next().hashCode();
          if (rows == 0 && pressure == Pressure.AFTER_ONE_ROW) {
            hog.acquireMemory(1L << 40);
          }
        }
        hog.freeMemory(hog.getUsed());
      }
      boolean spilled = TaskContext.get().taskMetrics().diskBytesSpilled() > 0;
      return Scala.<Digest>seq(List.of(new Digest(rows, hash, spilled))).iterator();
    }
  }
}
