package dev.kindling.rowpath.slots;

import dev.kindling.spark.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.joins.HashedRelation;
import org.apache.spark.sql.execution.joins.HashedRelationBroadcastMode;
import scala.Option;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;

/**
 * Equal to Spark's mode, and puts its keys' constants in slots only to build the table. Adaptive
 * execution compares a finished broadcast's mode with the one that its join asks for, and gives up
 * coalescing and skew handling for the whole stage if they differ.
 */
final class SlotBroadcastMode extends HashedRelationBroadcastMode {
  private static final long serialVersionUID = 1;

  SlotBroadcastMode(Seq<Expression> keys, boolean isNullAware) {
    super(keys, isNullAware);
  }

  @Override
  public HashedRelation transform(Iterator<InternalRow> rows, Option<Object> sizeHint) {
    List<Expression> keys = Scala.list(key()).stream().map(Slots::in).toList();
    return new HashedRelationBroadcastMode(Scala.seq(keys), isNullAware())
        .transform(rows, sizeHint);
  }
}
