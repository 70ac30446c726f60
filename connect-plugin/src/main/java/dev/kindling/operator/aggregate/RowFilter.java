package dev.kindling.operator.aggregate;

import java.io.Serializable;
import java.util.List;

/**
 * The rows that a function takes, by columns of its input.
 *
 * @param condition the boolean that must be true, or {@link #ALWAYS}
 * @param required those that must not be null
 */
record RowFilter(int condition, List<Integer> required) implements Serializable {
  static final int ALWAYS = -1;
  static final RowFilter ALL = new RowFilter(ALWAYS, List.of());

  static RowFilter notNull(int column) {
    return new RowFilter(ALWAYS, List.of(column));
  }
}
