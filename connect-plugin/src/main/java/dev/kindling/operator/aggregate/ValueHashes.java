package dev.kindling.operator.aggregate;

import dev.kindling.bridge.CatalystValues;
import dev.kindling.bridge.ColumnType;
import dev.kindling.kernels.hash.EntryHashes;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.catalyst.expressions.XxHash64Function;
import org.apache.spark.sql.execution.columnar.BINARY;
import org.apache.spark.sql.execution.columnar.BOOLEAN;
import org.apache.spark.sql.execution.columnar.BYTE;
import org.apache.spark.sql.execution.columnar.DOUBLE;
import org.apache.spark.sql.execution.columnar.FLOAT;
import org.apache.spark.sql.execution.columnar.INT;
import org.apache.spark.sql.execution.columnar.LONG;
import org.apache.spark.sql.execution.columnar.SHORT;
import org.apache.spark.sql.execution.columnar.STRING;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.Platform;

/** The xxHash64 of each value that {@code approx_count_distinct} counts, for one task. */
final class ValueHashes {
  private static final long SEED = 42;

  private final ColumnType type;
  private final EntryHashes entries = new EntryHashes(ValueHashes::hash);
  private long[] hashes = {};

  ValueHashes(ColumnType type) {
    this.type = type;
  }

  /** In the order of the rows' list, none of which is null. They are good until the next call. */
  long[] of(Vector values, GroupedRows rows) {
    if (hashes.length < rows.count) {
      hashes = new long[rows.size];
    }
    switch (type.kind()) {
      case BOOLEAN, BYTE, SHORT, INT, FLOAT, LONG, DOUBLE, DECIMAL -> numbers(values.flat(), rows);
      case BINARY -> strings(values.load(), rows);
      case STRING -> {
        if (((StringType) type.sql()).supportsBinaryEquality()) {
          strings(values.load(), rows);
        } else {
          objects(values, rows);
        }
      }
      default -> objects(values, rows);
    }
    return hashes;
  }

  private void numbers(FlatVector vector, GroupedRows rows) {
    long[] values = vector.values();
    ValueType held = vector.type();
    boolean isLong = held.width() == Long.BYTES;
    int[] list = rows.list();
    for (int i = 0; i < rows.count; i++) {
      long value = FloatingBits.normalized(held, values[list[i]]);
      hashes[i] = isLong ? XXH64.hashLong(value, SEED) : XXH64.hashInt((int) value, SEED);
    }
  }

  private void strings(Vector loaded, GroupedRows rows) {
    int[] list = rows.list();
    if (loaded instanceof DictionaryVector dictionary) {
      long[] known = entries.of(dictionary);
      if (known != null) {
        for (int i = 0; i < rows.count; i++) {
          hashes[i] = known[dictionary.ids()[list[i]]];
        }
        return;
      }
    }
    BytesVector strings = loaded.bytes();
    for (int i = 0; i < rows.count; i++) {
      hashes[i] = hash(strings.data(), strings.starts()[list[i]], strings.lengths()[list[i]]);
    }
  }

  private void objects(Vector values, GroupedRows rows) {
    int[] list = rows.list();
    for (int i = 0; i < rows.count; i++) {
      hashes[i] =
          XxHash64Function.hash(
              CatalystValues.get(values, list[i], type),
              type.sql(),
              SEED,
              /* isCollationAware= */ true,
              /* legacyCollationAwareHashing= */ false);
    }
  }

  private static long hash(byte[] data, int start, int length) {
    return XXH64.hashUnsafeBytes(data, (long) Platform.BYTE_ARRAY_OFFSET + start, length, SEED);
  }
}
