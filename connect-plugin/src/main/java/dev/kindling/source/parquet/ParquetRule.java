package dev.kindling.source.parquet;

import dev.kindling.exec.KindlingPlan;
import dev.kindling.spark.Catalyst;
import dev.kindling.spark.FileScans;
import dev.kindling.spark.Scala;
import java.util.List;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.jspecify.annotations.Nullable;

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
                    readsAnyVector && child instanceof FileSourceScanExec scan
                        ? withReader(scan, plan instanceof KindlingPlan)
                        : rewrite(child))
            .toList();
    return Catalyst.withChildren(plan, children);
  }

  /** Null for another format. A subclass of Parquet's has its own ideas of what a file holds. */
  private static @Nullable FileFormat replacement(FileFormat format, boolean readsNested) {
    if (format.getClass() == ParquetFileFormat.class) {
      return new KindlingParquetFormat(readsNested);
    }
    return DeltaLake.isKnown(format)
        ? new KindlingDeltaFormat(new DeltaLake(format), new KindlingParquetFormat(readsNested))
        : null;
  }

  private static SparkPlan withReader(FileSourceScanExec scan, boolean readsNested) {
    FileFormat format = replacement(scan.relation().fileFormat(), readsNested);
    return format == null || !scan.supportsColumnar() ? scan : FileScans.withFormat(scan, format);
  }
}
