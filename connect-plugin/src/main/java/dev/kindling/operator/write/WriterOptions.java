package dev.kindling.operator.write;

import static org.apache.parquet.hadoop.ParquetOutputFormat.BLOCK_ROW_COUNT_LIMIT;
import static org.apache.parquet.hadoop.ParquetOutputFormat.BLOOM_FILTER_ENABLED;
import static org.apache.parquet.hadoop.ParquetOutputFormat.COLUMN_INDEX_TRUNCATE_LENGTH;
import static org.apache.parquet.hadoop.ParquetOutputFormat.ENABLE_BYTE_STREAM_SPLIT;
import static org.apache.parquet.hadoop.ParquetOutputFormat.PAGE_ROW_COUNT_LIMIT;
import static org.apache.parquet.hadoop.ParquetOutputFormat.SIZE_STATISTICS_ENABLED;
import static org.apache.parquet.hadoop.ParquetOutputFormat.STATISTICS_ENABLED;
import static org.apache.parquet.hadoop.ParquetOutputFormat.STATISTICS_TRUNCATE_LENGTH;
import static org.apache.parquet.hadoop.ParquetOutputFormat.VALIDATION;
import static org.apache.parquet.hadoop.ParquetOutputFormat.WRITER_VERSION;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntConsumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.crypto.EncryptionPropertiesFactory;
import org.apache.parquet.hadoop.ParquetOutputFormat;

/** parquet-java's options, as they are in a write's Hadoop configuration. */
final class WriterOptions {
  private static final String PREFIX = "parquet.";

  /** Options that change what is written, each with the values that leave it as it is. */
  private static final Map<String, Set<String>> USUAL =
      Map.of(
          WRITER_VERSION,
          Set.of("v1", "PARQUET_1_0"),
          BLOOM_FILTER_ENABLED,
          Set.of("false"),
          ENABLE_BYTE_STREAM_SPLIT,
          Set.of("false"),
          STATISTICS_ENABLED,
          Set.of("true"),
          SIZE_STATISTICS_ENABLED,
          Set.of("true"),
          VALIDATION,
          Set.of("false"),
          EncryptionPropertiesFactory.CRYPTO_FACTORY_CLASS_PROPERTY_NAME,
          Set.of());

  private WriterOptions() {}

  /** Why only Spark's writer can follow these options, if that is so. */
  static Optional<String> whyNotCovered(Configuration conf) {
    for (String suffix : conf.getPropsWithPrefix(PREFIX).keySet()) {
      String key = PREFIX + suffix;
      int column = key.indexOf('#');
      if (column >= 0) {
        return Optional.of("the option " + key.substring(0, column) + " is set for one column");
      }
      Set<String> usual = USUAL.get(key);
      if (usual != null && !usual.contains(conf.get(key))) {
        return Optional.of("the option " + key + " needs Spark's writer");
      }
    }
    return Optional.empty();
  }

  /** The options that Kindling follows. */
  static ParquetProperties properties(Configuration conf) {
    ParquetProperties.Builder builder =
        ParquetProperties.builder()
            .withPageSize(ParquetOutputFormat.getPageSize(conf))
            .withDictionaryPageSize(ParquetOutputFormat.getDictionaryPageSize(conf))
            .withDictionaryEncoding(ParquetOutputFormat.getEnableDictionary(conf))
            .estimateRowCountForPageSizeCheck(ParquetOutputFormat.getEstimatePageSizeCheck(conf))
            .withMinRowCountForPageSizeCheck(
                ParquetOutputFormat.getMinRowCountForPageSizeCheck(conf))
            .withMaxRowCountForPageSizeCheck(
                ParquetOutputFormat.getMaxRowCountForPageSizeCheck(conf))
            .withPageValueCountThreshold(ParquetOutputFormat.getValueCountThreshold(conf))
            .withPageWriteChecksumEnabled(ParquetOutputFormat.getPageWriteChecksumEnabled(conf));
    ifSet(conf, PAGE_ROW_COUNT_LIMIT, builder::withPageRowCountLimit);
    ifSet(conf, BLOCK_ROW_COUNT_LIMIT, builder::withRowGroupRowCountLimit);
    ifSet(conf, COLUMN_INDEX_TRUNCATE_LENGTH, builder::withColumnIndexTruncateLength);
    ifSet(conf, STATISTICS_TRUNCATE_LENGTH, builder::withStatisticsTruncateLength);
    return builder.build();
  }

  private static void ifSet(Configuration conf, String key, IntConsumer option) {
    if (conf.get(key) != null) {
      option.accept(conf.getInt(key, 0));
    }
  }
}
