package org.apache.spark.sql.execution.datasources.parquet;

import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.catalyst.util.RebaseDateTime.RebaseSpec;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/**
 * What javac reads in place of Spark's class of this name; no class file is made of it. It has the
 * constructors of both Spark 4.2 and 4.3.
 */
public class ParquetFilters {
  public ParquetFilters(
      MessageType schema,
      boolean dates,
      boolean timestamps,
      boolean decimals,
      boolean strings,
      int longestIn,
      boolean caseSensitive,
      RebaseSpec calendar) {}

  public ParquetFilters(
      MessageType schema,
      boolean dates,
      boolean timestamps,
      boolean decimals,
      boolean strings,
      int longestIn,
      boolean caseSensitive,
      RebaseSpec calendar,
      Option<StructType> required) {}

  public native Option<FilterPredicate> createFilter(Filter filter);
}
