package dev.kindling.rowpath.slots;

import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import scala.collection.immutable.Seq;

/** A hash partitioning whose code has its constants and its number of partitions in slots. */
final class SlotPartitioning extends HashPartitioning {
  private static final long serialVersionUID = 1;

  SlotPartitioning(Seq<Expression> keys, int partitions) {
    super(keys, partitions);
  }

  @Override
  public Expression partitionIdExpression() {
    return Slots.in(super.partitionIdExpression());
  }
}
