package dev.kindling.onejob;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindling.exec.Budget;
import dev.kindling.exec.KindlingExec;
import dev.kindling.exec.Tasks;
import dev.kindling.kernels.function.Formula.Result;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.spark.Scala;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.SparkThrowable;
import org.apache.spark.TaskContext;
import org.apache.spark.memory.SparkOutOfMemoryError;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.storage.BlockId;
import org.apache.spark.storage.RDDBlockId;
import scala.Function2;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;

/**
 * Runs a whole query in one task, within a budget. The task gives up, and does not fail, if the
 * query is larger than it seemed or raises an error: the ordinary plan then decides what is raised.
 *
 * @param key see {@link Overruns#keyOf}
 */
record InOneTask(Budget.Limits limits, long key) implements Attempt {
  // The first byte of a task's last array says how it ended. The rest is the reason, as text.
  private static final byte FINISHED = 'F';
  private static final byte EXCEEDED = 'X';
  private static final byte RAISED = 'R';

  @Override
  public Result run(SparkPlan plan, long from, long to) {
    if (!plan.collectLeaves().forall(InOneTask::isAtHand)) {
      return new GaveUp("a part of a cached table has to be computed again");
    }
    RDD<Batch> rows;
    try {
      // That opens no operator before the task has its budget.
      rows = Tasks.concatenate(KindlingExec.batches(plan));
    } catch (Exception e) {
      // Adaptive execution may never get as far as the subquery that has raised this.
      if (e instanceof SparkThrowable error && isForData(error)) {
        return new GaveUp("a subquery raised " + error.getCondition());
      }
      throw e;
    }
    Object results =
        plan.sparkContext().runJob(rows, new Task(limits, from, to), Scala.tag(byte[][].class));
    List<byte[]> parts = Arrays.asList(((byte[][][]) results)[0]);
    byte[] end = parts.getLast();
    if (end[0] == FINISHED) {
      return new Finished(parts.subList(0, parts.size() - 1));
    }
    if (end[0] == EXCEEDED) {
      Overruns.remember(key);
    }
    return new GaveUp(new String(end, 1, end.length - 1, UTF_8));
  }

  /** SQL's class 21 is for too many rows, and 22 for bad values. */
  private static boolean isForData(SparkThrowable error) {
    String state = error.getSqlState();
    return state != null && (state.startsWith("21") || state.startsWith("22"));
  }

  /** A block that is lost costs whatever its query did, and Spark counts its rows by the task. */
  private static boolean isAtHand(SparkPlan leaf) {
    if (!(leaf instanceof InMemoryTableScanExec scan)) {
      return true;
    }
    if (!scan.isMaterialized()) {
      return false;
    }
    RDD<?> cached = scan.baseCacheRDD();
    BlockId[] blocks = new BlockId[cached.getNumPartitions()];
    Arrays.setAll(blocks, partition -> new RDDBlockId(cached.id(), partition));
    return scan.sparkContext()
        .env()
        .blockManager()
        .master()
        .getLocations(blocks)
        .forall(Seq::nonEmpty);
  }

  /** A class, since for a lambda Spark's closure cleaner parses a class file in every job. */
  private record Task(Budget.Limits limits, long from, long to)
      implements Function2<TaskContext, Iterator<Batch>, byte[][]>, Serializable {
    @Override
    public byte[][] apply(TaskContext task, Iterator<Batch> partition) {
      try (var _ = new Budget(limits)) {
        List<byte[]> parts =
            EncodedBatches.encode(Budget.held(Tasks.batches(partition).limited(from, to)));
        parts.add(new byte[] {FINISHED});
        return parts.toArray(byte[][]::new);
      } catch (Budget.ExceededException e) {
        return ending(EXCEEDED, String.valueOf(e.getMessage()));
      } catch (Exception | SparkOutOfMemoryError e) {
        if (task.isInterrupted() || task.fetchFailed().isDefined()) {
          throw e;
        }
        String name = e instanceof SparkThrowable error ? error.getCondition() : null;
        return ending(RAISED, "it raised " + (name != null ? name : e.getClass().getSimpleName()));
      }
    }

    private static byte[][] ending(byte how, String reason) {
      return new byte[][] {((char) how + reason).getBytes(UTF_8)};
    }
  }
}
