package dev.kindling.expression.derived;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.util.sketch.BloomFilter;

/**
 * Spark's runtime filter for a join: whether the {@code xxhash64} of an integer column may be in a
 * set.
 */
@SuppressWarnings("ArrayRecordComponent") // The same array is the same filter, and that is enough.
public record BloomProbe(int column, long seed, byte[] filter) implements DerivedColumn {
  @Override
  public DerivedColumnReader reader() {
    BloomFilter set = parse();
    return (batch, wanted, into) -> {
      FlatVector keys = batch.column(column).flat();
      Arrays.fill(into.valid(), -1L);
      for (int word = 0; word < Block.WORDS; word++) {
        long found = 0;
        for (long left = wanted[word]; left != 0; left &= left - 1) {
          if (set.mightContainLong(hash(keys, Bits.lowest(word, left)))) {
            found |= Long.lowestOneBit(left);
          }
        }
        into.bits()[word] = found;
      }
    };
  }

  private long hash(FlatVector keys, int row) {
    if (keys.isNull(row)) {
      return seed;
    }
    long key = keys.values()[row];
    return keys.type() == ValueType.LONG
        ? XXH64.hashLong(key, seed)
        : XXH64.hashInt((int) key, seed);
  }

  private BloomFilter parse() {
    try {
      return BloomFilter.readFrom(filter);
    } catch (IOException e) {
      throw new UncheckedIOException("a runtime filter is no Bloom filter", e);
    }
  }
}
