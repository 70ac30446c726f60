package dev.kindling.onejob;

import dev.kindling.spark.Scala;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.OneRowRelationExec;
import org.apache.spark.sql.execution.RangeExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.datasources.PartitioningAwareFileIndex;

/** What it costs one task to read a plan's tables, in rows. */
final class InputSize {
  /** More than any limit, and small enough to add up. */
  static final long UNKNOWN = 1L << 40;

  /** A cached row that is wider than this counts as several. */
  private static final int CACHED_BYTES_A_ROW = 64;

  /** A few columns, well compressed. Text has more bytes a row, and takes that much longer. */
  private static final int FILE_BYTES_A_ROW = 4;

  /** To open a file may take a round trip to an object store, which a cluster makes in parallel. */
  private static final int ROWS_A_FILE = 25_000;

  private static final int ROWS_A_PARTITION = 1_000;

  private InputSize() {}

  /** With the tables of its subqueries. */
  static long of(SparkPlan plan) {
    long rows = plan.children().isEmpty() ? ofLeaf(plan) : 0;
    for (SparkPlan input : Scala.list(plan.children())) {
      rows += rows < UNKNOWN ? of(input) : 0;
    }
    if (rows < UNKNOWN && plan.containsPattern(TreePattern.PLAN_EXPRESSION())) {
      for (SparkPlan subquery : Scala.list(plan.subqueries())) {
        rows += of(subquery);
      }
    }
    return Math.min(rows, UNKNOWN);
  }

  private static long ofLeaf(SparkPlan leaf) {
    return switch (leaf) {
      case AdaptiveSparkPlanExec subquery -> of(subquery.inputPlan());
      case InMemoryTableScanExec scan when scan.isMaterialized() -> {
        var cache = scan.relation().cacheBuilder();
        yield Math.max(
                cache.materializedRowCount(), cache.materializedSizeInBytes() / CACHED_BYTES_A_ROW)
            + (long) ROWS_A_PARTITION * scan.baseCacheRDD().getNumPartitions();
      }
      case FileSourceScanExec scan
          when scan.relation().location() instanceof PartitioningAwareFileIndex index -> {
        var files = index.allFiles();
        yield files.lengthCompare(Integer.MAX_VALUE / ROWS_A_FILE) > 0
            ? UNKNOWN
            : index.sizeInBytes() / FILE_BYTES_A_ROW + (long) ROWS_A_FILE * files.size();
      }
      case RangeExec range when range.numElements().doubleValue() < UNKNOWN ->
          // Spark gives a negative number for a range that ends before it starts.
          Math.max(0, range.numElements().longValue())
              + (long) ROWS_A_PARTITION * range.numSlices();
      case LocalTableScanExec local -> local.rows().size();
      case OneRowRelationExec _ -> 1;
      default -> UNKNOWN;
    };
  }
}
