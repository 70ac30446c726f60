package dev.kindling.spark;

import java.util.stream.IntStream;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;

/** Copies of Spark's scans of files. */
public final class FileScans {
  private FileScans() {}

  /** The same scan, with its tags, read by another format. */
  public static FileSourceScanExec withFormat(FileSourceScanExec scan, FileFormat format) {
    HadoopFsRelation relation = scan.relation();
    // A copy through Catalyst keeps the fields that a later Spark has added, and the tags.
    Object[] fields =
        IntStream.range(0, scan.productArity()).mapToObj(scan::productElement).toArray();
    fields[0] =
        new HadoopFsRelation(
            relation.location(),
            relation.partitionSchema(),
            relation.dataSchema(),
            relation.bucketSpec(),
            format,
            relation.options(),
            relation.sparkSession());
    return (FileSourceScanExec) scan.makeCopy(fields);
  }
}
