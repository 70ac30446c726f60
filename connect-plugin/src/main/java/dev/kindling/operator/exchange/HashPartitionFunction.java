package dev.kindling.operator.exchange;

import dev.kindling.kernels.hash.EntryHashes;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import java.math.BigInteger;
import java.util.Arrays;
import org.apache.spark.sql.execution.columnar.BOOLEAN;
import org.apache.spark.sql.execution.columnar.BYTE;
import org.apache.spark.sql.execution.columnar.DOUBLE;
import org.apache.spark.sql.execution.columnar.FLOAT;
import org.apache.spark.sql.execution.columnar.INT;
import org.apache.spark.sql.execution.columnar.LONG;
import org.apache.spark.sql.execution.columnar.SHORT;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimeType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.hash.Murmur3_x86_32;

/**
 * Spark's hash partitioning, a column at a time: Murmur3 from the seed 42, in which each key's hash
 * seeds the next and a null changes nothing, and then the positive remainder.
 */
final class HashPartitionFunction implements PartitionFunction {
  private static final int SEED = 42;

  record Factory(int partitions) implements PartitionFunction.Factory {
    @Override
    public PartitionFunction open(int mapIndex) {
      return new HashPartitionFunction(partitions);
    }
  }

  private final int partitions;
  private final EntryHashes firstKey =
      new EntryHashes((data, start, length) -> hashBytes(data, start, length, SEED));
  private final byte[] decimal = new byte[2 * Long.BYTES];
  private int[] seeds = {};

  private HashPartitionFunction(int partitions) {
    this.partitions = partitions;
  }

  /** Whether Spark's hash of this type depends only on the bits that a vector holds. */
  static boolean hashes(DataType type) {
    return switch (type) {
      case StringType string -> string.supportsBinaryEquality();
      case NumericType _, BooleanType _, BinaryType _, DateType _, TimeType _ -> true;
      case TimestampType _, TimestampNTZType _, AnsiIntervalType _ -> true;
      default -> false;
    };
  }

  @Override
  public void assign(Batch keys, int[] hashes) {
    int rows = keys.size();
    Arrays.fill(hashes, 0, rows, SEED);
    for (int i = 0; i < keys.width(); i++) {
      Vector key = keys.column(i).load();
      long[] validity = key.validity();
      if (validity != null) {
        seeds = seeds.length < rows ? new int[hashes.length] : seeds;
        System.arraycopy(hashes, 0, seeds, 0, rows);
      }
      if (key.type() == ValueType.BYTES) {
        hashStrings(key, i == 0, rows, hashes);
      } else {
        hashNumbers(key.flat(), rows, hashes);
      }
      if (validity != null) {
        for (int row = 0; row < rows; row++) {
          int valid = -(int) (validity[row >>> 6] >>> row & 1);
          hashes[row] = (hashes[row] & valid) | (seeds[row] & ~valid);
        }
      }
    }
    remainders(rows, hashes);
  }

  private void hashNumbers(FlatVector key, int rows, int[] hashes) {
    long[] values = key.values();
    switch (key.type()) {
      case BOOLEAN, BYTE, SHORT, INT -> hashInts(values, rows, hashes);
      case LONG -> hashLongs(values, rows, hashes);
      case FLOAT -> {
        // Adding 0.0 turns -0.0 into 0.0, and the conversion to bits gives all NaNs the same ones.
        for (int row = 0; row < rows; row++) {
          int bits = Float.floatToIntBits(Float.intBitsToFloat((int) values[row]) + 0.0f);
          hashes[row] = Murmur3_x86_32.hashInt(bits, hashes[row]);
        }
      }
      case DOUBLE -> {
        for (int row = 0; row < rows; row++) {
          long bits = Double.doubleToLongBits(Double.longBitsToDouble(values[row]) + 0.0);
          hashes[row] = Murmur3_x86_32.hashLong(bits, hashes[row]);
        }
      }
      case INT128 -> {
        for (int row = 0; row < rows; row++) {
          hashes[row] = hashInt128(key.high(row), values[row], hashes[row]);
        }
      }
      case BYTES -> throw new IllegalArgumentException("not a number");
    }
  }

  private static void hashInts(long[] values, int rows, int[] hashes) {
    for (int row = 0; row < rows; row++) {
      hashes[row] = Murmur3_x86_32.hashInt((int) values[row], hashes[row]);
    }
  }

  private static void hashLongs(long[] values, int rows, int[] hashes) {
    for (int row = 0; row < rows; row++) {
      hashes[row] = Murmur3_x86_32.hashLong(values[row], hashes[row]);
    }
  }

  /** Spark hashes the bytes of {@link BigInteger#toByteArray}: the fewest that keep the sign. */
  private int hashInt128(long high, long low, int seed) {
    long sign = high >> 63;
    int signBits =
        high == sign
            ? Long.SIZE + Long.numberOfLeadingZeros(low ^ sign)
            : Long.numberOfLeadingZeros(high ^ sign);
    int length = (2 * Long.SIZE - signBits) / Byte.SIZE + 1;
    for (int i = 0; i < length; i++) {
      decimal[length - 1 - i] = (byte) ((i < Long.BYTES ? low : high) >>> (i * Byte.SIZE));
    }
    return hashBytes(decimal, 0, length, seed);
  }

  private void hashStrings(Vector key, boolean isFirst, int rows, int[] hashes) {
    if (isFirst && key instanceof DictionaryVector dictionary) {
      long[] known = firstKey.of(dictionary);
      if (known != null) {
        int[] ids = dictionary.ids();
        for (int row = 0; row < rows; row++) {
          hashes[row] = (int) known[ids[row]];
        }
        return;
      }
    }
    BytesVector strings = key.bytes();
    byte[] data = strings.data();
    int[] starts = strings.starts();
    int[] lengths = strings.lengths();
    for (int row = 0; row < rows; row++) {
      hashes[row] = hashBytes(data, starts[row], lengths[row], hashes[row]);
    }
  }

  private static int hashBytes(byte[] data, int start, int length, int seed) {
    return Murmur3_x86_32.hashUnsafeBytes(
        data, (long) Platform.BYTE_ARRAY_OFFSET + start, length, seed);
  }

  private void remainders(int rows, int[] hashes) {
    int n = partitions;
    if (Integer.bitCount(n) == 1) {
      for (int row = 0; row < rows; row++) {
        hashes[row] &= n - 1;
      }
      return;
    }
    // Lemire's remainder by two multiplications, exact for all unsigned 32-bit numbers. The hash is
    // made unsigned by adding 2^31, whose remainder is then taken off.
    long inverse = Long.divideUnsigned(-1L, n) + 1;
    int excess = (int) ((1L << 31) % n);
    for (int row = 0; row < rows; row++) {
      long unsigned = hashes[row] + (1L << 31);
      int remainder = (int) Math.unsignedMultiplyHigh(inverse * unsigned, n) - excess;
      hashes[row] = remainder + ((remainder >> 31) & n);
    }
  }
}
