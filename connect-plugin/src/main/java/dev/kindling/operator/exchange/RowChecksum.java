package dev.kindling.operator.exchange;

import dev.kindling.kernels.hash.EntryHashes;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.apache.spark.shuffle.checksum.RowBasedChecksum;
import org.apache.spark.sql.execution.columnar.NULL;
import org.jspecify.annotations.Nullable;

/**
 * A sum of the hashes of a map task's rows, each with its partition. It does not depend on their
 * order, their batches or their encodings. If a retried task gives another sum, Spark's scheduler
 * drops what was computed from the first attempt.
 */
final class RowChecksum {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** 2^64 over the golden ratio: odd, so that multiplying by it loses nothing. */
  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

  /** Any constant that is an unlikely value. */
  private static final long NULL = 0x5851F42D4C957F2DL;

  private final @Nullable EntryHashes[] dictionaries;
  private long[] hashes = {};
  private long[] scratch = {};
  private long sum;

  RowChecksum(int columns) {
    dictionaries = new EntryHashes[columns];
  }

  long value() {
    return sum;
  }

  void add(Batch batch, int[] partitions) {
    int rows = batch.size();
    if (hashes.length < rows) {
      hashes = new long[partitions.length];
      scratch = new long[partitions.length];
    }
    long[] state = hashes;
    for (int row = 0; row < rows; row++) {
      state[row] = (partitions[row] + 1L) * MULTIPLIER;
    }
    for (int i = 0; i < batch.width(); i++) {
      Vector column = batch.column(i).load();
      if (column.type() == ValueType.BYTES) {
        hashStrings(column, i, rows);
        mixIn(scratch, column.validity(), rows);
        continue;
      }
      FlatVector flat = column.flat();
      mixIn(flat.values(), flat.validity(), rows);
      if (flat.type() == ValueType.INT128) {
        for (int row = 0; row < rows; row++) {
          scratch[row] = flat.high(row);
        }
        mixIn(scratch, flat.validity(), rows);
      }
    }
    long total = sum;
    for (int row = 0; row < rows; row++) {
      total += mix(state[row], 0);
    }
    sum = total;
  }

  private void mixIn(long[] values, long @Nullable [] validity, int rows) {
    long[] state = hashes;
    if (validity == null) {
      for (int row = 0; row < rows; row++) {
        state[row] = mix(state[row], values[row]);
      }
    } else {
      for (int row = 0; row < rows; row++) {
        long valid = -(validity[row >>> 6] >>> row & 1);
        state[row] = mix(state[row], (values[row] & valid) | (NULL & ~valid));
      }
    }
  }

  private void hashStrings(Vector column, int index, int rows) {
    long[] into = scratch;
    if (column instanceof DictionaryVector dictionary) {
      EntryHashes entries = dictionaries[index];
      if (entries == null) {
        entries = new EntryHashes(RowChecksum::hash);
        dictionaries[index] = entries;
      }
      long[] known = entries.of(dictionary);
      if (known != null) {
        int[] ids = dictionary.ids();
        for (int row = 0; row < rows; row++) {
          into[row] = known[ids[row]];
        }
        return;
      }
    }
    BytesVector strings = column.bytes();
    byte[] data = strings.data();
    int[] starts = strings.starts();
    int[] lengths = strings.lengths();
    for (int row = 0; row < rows; row++) {
      into[row] = hash(data, starts[row], lengths[row]);
    }
  }

  private static long hash(byte[] data, int start, int length) {
    long hash = length * MULTIPLIER;
    if (length < Long.BYTES) {
      return mix(hash, shortString(data, start, length));
    }
    // The last word may overlap the one before it.
    int last = start + length - Long.BYTES;
    for (int at = start; at < last; at += Long.BYTES) {
      hash = mix(hash, (long) WORDS.get(data, at));
    }
    return mix(hash, (long) WORDS.get(data, last));
  }

  private static long shortString(byte[] data, int start, int length) {
    if (start <= data.length - Long.BYTES) {
      return (long) WORDS.get(data, start) & ((1L << (length * Byte.SIZE)) - 1);
    }
    long word = 0;
    for (int i = 0; i < length; i++) {
      word |= (data[start + i] & 0xFFL) << (i * Byte.SIZE);
    }
    return word;
  }

  private static long mix(long state, long value) {
    long product = (state ^ value) * MULTIPLIER;
    return product ^ (product >>> 29);
  }

  /**
   * Takes a task's checksum to a shuffle manager's own writer. That passes in every chunk, and
   * chunks count for nothing, since a retry may cut the same rows into others.
   */
  static final class Carrier extends RowBasedChecksum {
    private static final long serialVersionUID = 1;

    @Override
    public long calculateRowChecksum(Object key, Object value) {
      return value instanceof Long checksum ? checksum : 0;
    }
  }
}
