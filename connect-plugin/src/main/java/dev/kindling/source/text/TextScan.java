package dev.kindling.source.text;

import dev.kindling.spark.Scala;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.HadoopFileLinesReader;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import org.apache.spark.util.Utils;
import scala.collection.immutable.Seq;

/**
 * What scans of CSV and of JSON have in common.
 *
 * @param corruptColumn the name of the column that gets a malformed record's text, and is in no
 *     file
 */
record TextScan(
    Broadcast<SerializableConfiguration> broadcast,
    StructType required,
    Seq<Filter> filters,
    String corruptColumn)
    implements Serializable {
  static TextScan of(
      SparkSession session,
      Configuration hadoop,
      StructType required,
      Seq<Filter> filters,
      String corruptColumn) {
    var broadcast = SerializableConfiguration.broadcast(session.sparkContext(), hadoop);
    return new TextScan(broadcast, required, filters, corruptColumn);
  }

  Configuration hadoop() {
    return broadcast.value().value();
  }

  /** The required columns that come from the files. */
  StructType parsed() {
    return inFiles(required);
  }

  StructType inFiles(StructType schema) {
    return new StructType(
        Arrays.stream(schema.fields())
            .filter(field -> !field.name().equals(corruptColumn))
            .toArray(StructField[]::new));
  }

  PushedFilters pushedFilters(boolean enabled) {
    return new PushedFilters(enabled ? filters : Scala.seq(List.of()), required, parsed());
  }

  /** An interrupt while the file is being opened would leak its stream. */
  HadoopFileLinesReader lines(PartitionedFile file) {
    return Utils.createResourceUninterruptiblyIfInTaskThread(
        () -> new HadoopFileLinesReader(file, hadoop()));
  }
}
