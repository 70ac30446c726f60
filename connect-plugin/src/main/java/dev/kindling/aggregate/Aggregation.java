package dev.kindling.aggregate;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * A partial aggregate, as a task needs it.
 *
 * @param fields the keys and the buffers' fields together
 * @param nullKeysLast whether groups with a null key come after the others, as from Spark's
 *     operator
 */
public record Aggregation(
    List<Key> keys, List<Aggregator> functions, int fields, boolean nullKeysLast)
    implements Serializable {
  public static final int MAX_KEYS = Groups.MAX_KEYS;

  /** One task's rows. It starts no work until the first is asked for. */
  public scala.collection.Iterator<InternalRow> over(java.util.Iterator<Input> blocks) {
    return new PartialRows(this, blocks);
  }
}
