package dev.kindling.spark;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.catalyst.util.RebaseDateTime.RebaseSpec;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFilters;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.immutable.Seq;

/** The filters for parquet-java to prune by, and the settings that say which it may use. */
public record ParquetPushdown(
    Seq<Filter> filters,
    StructType required,
    boolean dates,
    boolean timestamps,
    boolean decimals,
    boolean strings,
    int longestIn,
    boolean caseSensitive)
    implements Serializable {

  public static ParquetPushdown of(Seq<Filter> filters, StructType required, SQLConf conf) {
    return new ParquetPushdown(
        conf.parquetFilterPushDown() ? filters : Scala.seq(List.of()),
        required,
        conf.parquetFilterPushDownDate(),
        conf.parquetFilterPushDownTimestamp(),
        conf.parquetFilterPushDownDecimal(),
        conf.parquetFilterPushDownStringPredicate(),
        conf.parquetFilterPushDownInFilterThreshold(),
        conf.caseSensitiveAnalysis());
  }

  /** The predicate for a file of this schema and calendar. */
  public Optional<FilterPredicate> on(MessageType schema, RebaseSpec calendar) {
    if (filters.isEmpty()) {
      return Optional.empty();
    }
    ParquetFilters translator =
        SparkRelease.CURRENT == SparkRelease.V4_2
            ? translator42(schema, calendar)
            : translator43(schema, calendar);
    return Scala.list(filters).stream()
        .flatMap(filter -> Scala.list(translator.createFilter(filter).toList()).stream())
        .reduce(FilterApi::and);
  }

  @OnlyOn(SparkRelease.V4_2)
  private ParquetFilters translator42(MessageType schema, RebaseSpec calendar) {
    return new ParquetFilters(
        schema, dates, timestamps, decimals, strings, longestIn, caseSensitive, calendar);
  }

  @OnlyOn(SparkRelease.V4_3)
  private ParquetFilters translator43(MessageType schema, RebaseSpec calendar) {
    return new ParquetFilters(
        schema,
        dates,
        timestamps,
        decimals,
        strings,
        longestIn,
        caseSensitive,
        calendar,
        Option.apply(required));
  }
}
