package dev.kindling.operator.broadcast;

import dev.kindling.kernels.hash.JoinTable;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.ValueType;
import java.io.Serializable;
import java.util.List;

/** The columns of one side of a join: its own, and after them the keys that had to be computed. */
public final class KeyedColumns implements Serializable {
  private static final long serialVersionUID = 1;

  private final List<ValueType> types;
  private final int width;
  private final int[] keys;

  KeyedColumns(List<ValueType> types, int width, int[] keys) {
    this.types = List.copyOf(types);
    this.width = width;
    this.keys = keys;
  }

  /** With the computed keys. */
  public List<ValueType> types() {
    return types;
  }

  /** Without the computed keys. */
  public int width() {
    return width;
  }

  public Batch keys(Batch rows) {
    return rows.project(keys);
  }

  /** See {@link JoinTable#JoinTable}. */
  public JoinTable table(Batch rows, boolean shared) {
    return new JoinTable(rows, keys, shared);
  }
}
