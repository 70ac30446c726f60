package dev.kindling.source.parquet;

import dev.kindling.spark.Differences;
import dev.kindling.spark.ParquetPushdown;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetInputFormat;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.parquet.ParquetOptions;
import org.apache.spark.sql.execution.datasources.parquet.ParquetReadSupport;
import org.apache.spark.sql.execution.datasources.parquet.ParquetWriteSupport;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import scala.collection.immutable.Map;
import scala.collection.immutable.Seq;

/** What the driver tells the tasks of one scan: enough to open either reader on a file. */
record Scan(
    Broadcast<SerializableConfiguration> broadcast,
    StructType required,
    StructType partitions,
    ParquetPushdown pushdown,
    int batchRows,
    boolean ignoresDamage,
    boolean offHeap,
    boolean shiftsInt96,
    String datetimeRebase,
    String int96Rebase)
    implements Serializable {

  static Scan of(
      SparkSession session,
      StructType partitions,
      StructType required,
      Seq<Filter> filters,
      Map<String, String> options,
      Configuration hadoop) {
    SQLConf conf = session.sessionState().conf();
    describe(conf, hadoop);
    ParquetOptions parquet = new ParquetOptions(options, conf);
    return new Scan(
        HadoopBroadcasts.of(session, hadoop),
        required,
        partitions,
        ParquetPushdown.of(filters, required, conf),
        conf.parquetVectorizedReaderBatchSize(),
        parquet.ignoreCorruptFiles(),
        conf.offHeapColumnVectorEnabled(),
        conf.isParquetINT96TimestampConversion(),
        parquet.datetimeRebaseModeInRead(),
        parquet.int96RebaseModeInRead());
  }

  Configuration hadoop() {
    return broadcast.value().value();
  }

  /** The types of a batch's columns. */
  List<DataType> types() {
    return Stream.concat(Arrays.stream(required.fields()), Arrays.stream(partitions.fields()))
        .map(StructField::dataType)
        .toList();
  }

  /**
   * Sets what only Spark's reader looks up. It differs from scan to scan, so it is not broadcast.
   */
  static void describe(StructType required, Configuration hadoop) {
    String schema = required.json();
    hadoop.set(ParquetReadSupport.SPARK_ROW_REQUESTED_SCHEMA(), schema);
    hadoop.set(ParquetWriteSupport.SPARK_ROW_SCHEMA(), schema);
  }

  /** Sets what Spark's reader and its schema converter look up of the session. */
  static void describe(SQLConf conf, Configuration hadoop) {
    hadoop.set(ParquetInputFormat.READ_SUPPORT_CLASS, ParquetReadSupport.class.getName());
    hadoop.set(SQLConf.SESSION_LOCAL_TIMEZONE().key(), conf.sessionLocalTimeZone());
    Differences.describeForParquet(conf, hadoop);
    for (var flag :
        List.of(
            SQLConf.NESTED_SCHEMA_PRUNING_ENABLED(),
            SQLConf.CASE_SENSITIVE(),
            SQLConf.PARQUET_BINARY_AS_STRING(),
            SQLConf.PARQUET_INT96_AS_TIMESTAMP(),
            SQLConf.PARQUET_INFER_TIMESTAMP_NTZ_ENABLED(),
            SQLConf.LEGACY_PARQUET_NANOS_AS_LONG(),
            SQLConf.PARQUET_READER_RESPECT_UNKNOWN_TYPE_ANNOTATION())) {
      hadoop.set(flag.key(), conf.getConf(flag).toString());
    }
  }
}
