package dev.kindling.source.cache;

import java.io.Serializable;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.apache.spark.unsafe.types.UTF8String;

/** Whether a comparison with constants can be true for a Catalyst value between two bounds. */
sealed interface RangeTest extends Serializable {
  boolean mayHold(Object min, Object max, Comparator<Object> order);

  record Below(Object limit, boolean inclusive) implements RangeTest {
    @Override
    public boolean mayHold(Object min, Object max, Comparator<Object> order) {
      int comparison = order.compare(min, limit);
      return inclusive ? comparison <= 0 : comparison < 0;
    }
  }

  record Above(Object limit, boolean inclusive) implements RangeTest {
    @Override
    public boolean mayHold(Object min, Object max, Comparator<Object> order) {
      int comparison = order.compare(max, limit);
      return inclusive ? comparison >= 0 : comparison > 0;
    }
  }

  record OneOf(List<Object> sorted) implements RangeTest {
    @Override
    public boolean mayHold(Object min, Object max, Comparator<Object> order) {
      int found = Collections.binarySearch(sorted, min, order);
      int firstAbove = -found - 1;
      return found >= 0
          || (firstAbove < sorted.size() && order.compare(sorted.get(firstAbove), max) <= 0);
    }
  }

  record Differs(Object value) implements RangeTest {
    @Override
    public boolean mayHold(Object min, Object max, Comparator<Object> order) {
      return order.compare(min, value) != 0 || order.compare(max, value) != 0;
    }
  }

  /**
   * Only for the binary collation: in no other are the strings with a prefix sure to be adjacent.
   */
  record Prefixed(UTF8String prefix) implements RangeTest {
    @Override
    public boolean mayHold(Object min, Object max, Comparator<Object> order) {
      return order.compare(max, prefix) >= 0
          && (order.compare(min, prefix) <= 0 || ((UTF8String) min).startsWith(prefix));
    }
  }
}
