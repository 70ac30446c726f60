package dev.kindling.source.parquet;

import dev.kindling.exec.KindlingPlan;
import dev.kindling.spark.Catalyst;
import dev.kindling.spark.Scala;
import java.util.List;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;

/**
 * Gives Parquet scans Kindling's reader. A scan stays Spark's operator, and equal to the one that
 * it replaces, so that its pruning, its metrics and its reuse stay as they are.
 */
public final class ParquetRule {
  private ParquetRule() {}

  public static SparkPlan rewrite(SparkPlan plan) {
    // Another plugin's operator may count on the class of Spark's vectors.
    boolean readsAnyVector = plan instanceof KindlingPlan || plan instanceof ColumnarToRowExec;
    List<SparkPlan> children =
        Scala.list(plan.children()).stream()
            .map(
                child ->
                    readsAnyVector && child instanceof FileSourceScanExec scan && suits(scan)
                        ? withReader(scan)
                        : rewrite(child))
            .toList();
    return Catalyst.withChildren(plan, children);
  }

  /** A subclass, such as Delta's, has its own ideas of what a file holds. */
  private static boolean suits(FileSourceScanExec scan) {
    return scan.relation().fileFormat().getClass() == ParquetFileFormat.class
        && scan.supportsColumnar();
  }

  private static SparkPlan withReader(FileSourceScanExec scan) {
    HadoopFsRelation relation = scan.relation();
    FileSourceScanExec replaced =
        new FileSourceScanExec(
            new HadoopFsRelation(
                relation.location(),
                relation.partitionSchema(),
                relation.dataSchema(),
                relation.bucketSpec(),
                new KindlingParquetFormat(),
                relation.options(),
                relation.sparkSession()),
            scan.stream(),
            scan.output(),
            scan.requiredSchema(),
            scan.partitionFilters(),
            scan.optionalBucketSet(),
            scan.optionalNumCoalescedBuckets(),
            scan.dataFilters(),
            scan.tableIdentifier(),
            scan.disableBucketedScan());
    replaced.copyTagsFrom(scan);
    return replaced;
  }
}
