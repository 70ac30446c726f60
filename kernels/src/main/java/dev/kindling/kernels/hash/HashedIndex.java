package dev.kindling.kernels.hash;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.ValueType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Any keys, in a {@link KeyTable}. A Bloom filter spares it most of the keys that it lacks. */
final class HashedIndex implements JoinIndex {
  /** After a batch that mostly passed the filter, so many go straight to the table. */
  private static final int UNFILTERED_BATCHES = 32;

  private final KeyTable table;

  /** Null if a key is a string: hashing it is most of the cost of looking it up. */
  private final @Nullable KeyBloomFilter filter;

  /** Indexes the keys and gives each row its key's number, or -1 if its key has a null. */
  HashedIndex(Batch allKeys, int[] ids) {
    Batch keys = widened(allKeys);
    List<ValueType> types =
        IntStream.range(0, keys.width()).mapToObj(k -> keys.column(k).type()).toList();
    table = new KeyTable(types);
    filter = types.contains(ValueType.BYTES) ? null : new KeyBloomFilter(keys.size());
    int[] numbers = new int[Math.min(keys.size(), Batch.MAX_ROWS)];
    long[] hashes = new long[numbers.length];
    Arrays.fill(ids, -1);
    for (int from = 0; from < keys.size(); from += Batch.MAX_ROWS) {
      Batch slice = keys.slice(from, Math.min(Batch.MAX_ROWS, keys.size() - from));
      Selection complete = withoutNulls(slice);
      if (complete.count() == 0) {
        continue;
      }
      Batch inserted = complete.count() == slice.size() ? slice : slice.select(complete);
      table.insert(inserted, numbers);
      for (int i = 0; i < complete.count(); i++) {
        ids[from + complete.rows()[i]] = numbers[i];
      }
      if (filter != null) {
        KeyHash.hash(inserted, 0, hashes);
        filter.add(hashes, inserted.size());
      }
    }
  }

  @Override
  public int size() {
    return table.size();
  }

  @Override
  public long retainedBytes() {
    return table.retainedBytes() + (filter == null ? 0 : filter.retainedBytes());
  }

  @Override
  public JoinTable.Finder finder() {
    return new Lookup();
  }

  /** A lone integer key may be narrower on one side of a join than on the other. */
  private static Batch widened(Batch keys) {
    ValueType type = keys.column(0).type();
    if (keys.width() > 1 || type.lane() != Lane.INT) {
      return keys;
    }
    FlatVector flat = keys.column(0).flat();
    return new Batch(
        keys.size(), new FlatVector(ValueType.LONG, keys.size(), flat.values(), flat.validity()));
  }

  private static Selection withoutNulls(Batch keys) {
    long[] complete = new long[Bits.words(keys.size())];
    Bits.setFirst(complete, keys.size());
    for (int k = 0; k < keys.width(); k++) {
      long[] valid = keys.column(k).validity();
      for (int word = 0; valid != null && word < complete.length; word++) {
        complete[word] &= valid[word];
      }
    }
    return Selection.of(complete);
  }

  private final class Lookup implements JoinTable.Finder {
    private final KeyTable.Finder finder = table.finder();
    private long[] hashes = {};
    private int unfiltered;

    @Override
    public int find(Batch probed, int[] rows, int[] ids) {
      Batch keys = widened(probed);
      if (filter != null && --unfiltered < 0) {
        if (hashes.length < keys.size()) {
          hashes = new long[Batch.MAX_ROWS];
        }
        KeyHash.hash(keys, 0, hashes);
        int candidates = filter.listPresent(hashes, keys.size(), rows);
        unfiltered = candidates > keys.size() / 2 ? UNFILTERED_BATCHES : 0;
        if (candidates > 0) {
          finder.find(keys.select(new Selection(rows, candidates)), ids);
        }
        return keepFound(rows, ids, candidates);
      }
      finder.find(keys, ids);
      for (int row = 0; row < keys.size(); row++) {
        rows[row] = row;
      }
      return keepFound(rows, ids, keys.size());
    }

    private static int keepFound(int[] rows, int[] ids, int length) {
      int count = 0;
      for (int i = 0; i < length; i++) {
        int id = ids[i];
        rows[count] = rows[i];
        ids[count] = id;
        count += ~id >>> 31;
      }
      return count;
    }
  }
}
