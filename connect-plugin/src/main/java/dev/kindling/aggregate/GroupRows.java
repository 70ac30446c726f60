package dev.kindling.aggregate;

import java.util.Iterator;
import java.util.NoSuchElementException;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;

/** Groups as rows, in the order in which Spark's own partial aggregate gives up to 65,536. */
final class GroupRows implements Iterator<UnsafeRow> {
  private final Groups groups;
  private final Aggregation aggregation;
  private final UnsafeRowWriter writer;

  /** It passes over the groups twice if those with a null key come last. */
  private int position;

  GroupRows(Groups groups, Aggregation aggregation) {
    this.groups = groups;
    this.aggregation = aggregation;
    writer = new UnsafeRowWriter(aggregation.fields());
  }

  /** The rows still to come, leaving the last one intact. */
  GroupRows rest() {
    GroupRows rest = new GroupRows(groups, aggregation);
    rest.position = position;
    return rest;
  }

  @Override
  public boolean hasNext() {
    int size = groups.size();
    if (!aggregation.nullKeysLast()) {
      return position < size;
    }
    while (position < 2 * size && groups.hasNullKey(group()) == (position < size)) {
      position++;
    }
    return position < 2 * size;
  }

  @Override
  public UnsafeRow next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    UnsafeRow row = groups.write(group(), writer);
    position++;
    return row;
  }

  private int group() {
    return position < groups.size() ? position : position - groups.size();
  }
}
