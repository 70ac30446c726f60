package dev.kindling.kernels.hash;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.LazyVector;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Numbers distinct key tuples from 0, in the order in which they first come. Keys are equal when
 * their bits are, and null equals null. To leave rows out, pass {@link Batch#select}.
 */
public final class KeyTable {
  /** A string column goes out as a dictionary if each value occurs in this many keys on average. */
  private static final int DICTIONARY_REPEATS = 4;

  private final List<ValueType> types;

  /** For each column, the values that are not their own codes. */
  private final StringTable[] numbered;

  private final TupleTable table;

  /** Then a string's number is the key's, and {@link #table} stays empty. */
  private final boolean isOneString;

  private final Finder inserter;

  public KeyTable(List<ValueType> types) {
    this(types, false);
  }

  /** A compact table spends no extra heap on speed, for a caller that keeps hundreds of them. */
  public KeyTable(List<ValueType> types, boolean compact) {
    this.types = List.copyOf(types);
    numbered = new StringTable[types.size()];
    Arrays.setAll(numbered, _ -> new StringTable());
    table = new TupleTable(types.size(), compact);
    isOneString = types.size() == 1 && types.getFirst() == ValueType.BYTES;
    inserter = new Finder(true);
  }

  /** Adds the keys that are new, and gives each row its key's number. */
  public void insert(Batch keys, int[] ids) {
    inserter.find(keys, ids);
  }

  public int size() {
    return isOneString ? numbered[0].size() : table.size();
  }

  /** The keys with a run of numbers. They stay good whatever is inserted later. */
  public Batch keys(int from, int rows) {
    Vector[] columns = new Vector[types.size()];
    Arrays.setAll(columns, k -> new LazyKeys(this, k, from, rows));
    return new Batch(rows, columns);
  }

  private Vector column(int k, int from, int rows) {
    if (isOneString) {
      return numbered[0].strings(Selection.range(from, rows).rows());
    }
    long[] codes = table.column(k, from, rows);
    return types.get(k) == ValueType.BYTES
        ? strings(numbered[k], codes)
        : inserter.encoders[k].decode(codes);
  }

  public long retainedBytes() {
    long bytes = table.retainedBytes();
    for (int k = 0; k < numbered.length; k++) {
      bytes += numbered[k].retainedBytes() + inserter.encoders[k].strings().retainedBytes();
    }
    return bytes;
  }

  /**
   * An estimate of all the heap that it holds at the peak of inserting these keys, if each is new:
   * {@link #retainedBytes}, and the arrays that would replace those that are full.
   */
  public long bytesToInsert(Batch keys) {
    long bytes = retainedBytes() + (isOneString ? 0 : table.growth(keys.size()));
    for (int k = 0; k < numbered.length; k++) {
      if (types.get(k) == ValueType.BYTES) {
        bytes +=
            numbered[k].growth(keys.size(), keys.columns(k, k + 1).stringBytes(0, keys.size()));
      }
    }
    return bytes;
  }

  /** For one thread. Many may read one table, once nothing more is inserted. */
  public Finder finder() {
    return new Finder(false);
  }

  private Vector strings(StringTable strings, long[] codes) {
    int[] ids = new int[codes.length];
    for (int i = 0; i < ids.length; i++) {
      ids[i] = (int) codes[i];
    }
    return ids.length > 0 && strings.size() <= table.size() / DICTIONARY_REPEATS
        ? strings.dictionary(ids)
        : strings.strings(ids);
  }

  /** Once it is loaded, it no longer keeps the table alive. */
  private static final class LazyKeys extends LazyVector {
    private @Nullable KeyTable table;
    private final int column;
    private final int from;

    LazyKeys(KeyTable table, int column, int from, int rows) {
      super(table.types.get(column), rows);
      this.table = table;
      this.column = column;
      this.from = from;
    }

    @Override
    protected Vector decode() {
      Vector keys = Objects.requireNonNull(table).column(column, from, size());
      table = null;
      return keys;
    }
  }

  /** Looks keys up. */
  public final class Finder {
    private final boolean add;
    private final KeyEncoder[] encoders = new KeyEncoder[types.size()];
    private final Tuples tuples = new Tuples(types.size());

    private Finder(boolean add) {
      this.add = add;
      Arrays.setAll(encoders, k -> new KeyEncoder(types.get(k), numbered[k], add));
    }

    /** Gives each row its key's number, or -1 if the table does not have it. */
    public void find(Batch keys, int[] ids) {
      if (keys.size() == 0) {
        return;
      }
      if (isOneString) {
        encoders[0].strings().lookUp(keys.column(0), ids);
        return;
      }
      tuples.start(keys.size());
      for (int k = 0; k < encoders.length; k++) {
        Vector column = keys.column(k).load();
        tuples.codes[k] = encoders[k].encode(column, ids);
        tuples.nullable[k] = column.type() != ValueType.BYTES && column.validity() != null;
      }
      if (add) {
        table.insert(tuples, ids);
      } else {
        table.find(tuples, ids);
      }
    }
  }
}
