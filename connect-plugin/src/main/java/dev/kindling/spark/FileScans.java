package dev.kindling.spark;

import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;

/** Copies of Spark's scans of files. */
public final class FileScans {
  private FileScans() {}

  /** The same scan, with its tags, read by another format. */
  public static FileSourceScanExec withFormat(FileSourceScanExec scan, FileFormat format) {
    HadoopFsRelation relation = scan.relation();
    FileSourceScanExec replaced =
        new FileSourceScanExec(
            new HadoopFsRelation(
                relation.location(),
                relation.partitionSchema(),
                relation.dataSchema(),
                relation.bucketSpec(),
                format,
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
