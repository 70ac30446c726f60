package dev.kindling.spark;

import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.columnar.CachedBatch;
import org.apache.spark.sql.columnar.CachedBatchSerializer;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.columnar.CachedRDDBuilder;
import org.apache.spark.storage.StorageLevel;
import scala.Option;

/** A cache whose batches are at hand, and not in the block manager. */
public final class FilledCache extends CachedRDDBuilder {
  private static final long serialVersionUID = 1;
  private static final int BYTES_A_ROW = 40;

  private final transient RDD<CachedBatch> batches;
  private final long rows;

  public static FilledCache of(
      CachedBatchSerializer serializer,
      SparkPlan plan,
      LogicalPlan source,
      RDD<CachedBatch> batches,
      long rows) {
    return SparkRelease.CURRENT == SparkRelease.V4_2
        ? new FilledCache(serializer, plan, source, batches, rows)
        : new FilledCache(serializer, plan, source, batches, rows, false);
  }

  @OnlyOn(SparkRelease.V4_2)
  private FilledCache(
      CachedBatchSerializer serializer,
      SparkPlan plan,
      LogicalPlan source,
      RDD<CachedBatch> batches,
      long rows) {
    super(serializer, StorageLevel.MEMORY_AND_DISK(), plan, Option.apply("rows_" + rows), source);
    this.batches = batches;
    this.rows = rows;
  }

  @OnlyOn(SparkRelease.V4_3)
  private FilledCache(
      CachedBatchSerializer serializer,
      SparkPlan plan,
      LogicalPlan source,
      RDD<CachedBatch> batches,
      long rows,
      boolean repeatable) {
    super(
        serializer,
        StorageLevel.MEMORY_AND_DISK(),
        plan,
        Option.apply("rows_" + rows),
        source,
        repeatable,
        false,
        Scala.seq(List.of()));
    this.batches = batches;
    this.rows = rows;
  }

  @Override
  public RDD<CachedBatch> cachedColumnBuffers() {
    return batches;
  }

  @Override
  public boolean isCachedColumnBuffersLoaded() {
    return true;
  }

  @Override
  public long materializedRowCount() {
    return rows;
  }

  @Override
  public long materializedSizeInBytes() {
    return rows * BYTES_A_ROW;
  }
}
