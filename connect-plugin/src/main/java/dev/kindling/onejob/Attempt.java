package dev.kindling.onejob;

import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;

/** A way to run a plan of Kindling's operators that has one partition, and no exchange. */
interface Attempt {
  /** What came of it. */
  sealed interface Result {}

  record Finished(List<byte[]> batches) implements Result {}

  /** The query has to run by its ordinary plan. */
  record GaveUp(String reason) implements Result {}

  /** For the rows from one position up to another. */
  Result run(SparkPlan plan, long from, long to);
}
