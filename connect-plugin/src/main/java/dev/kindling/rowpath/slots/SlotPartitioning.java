package dev.kindling.rowpath.slots;

import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import scala.collection.immutable.Seq;

/**
 * A hash partitioning that keeps its literals, and puts them in slots only to generate code. A
 * union compares its children's partitionings with {@code equals} when it is planned and again when
 * it runs, and gives wrong groups if the two answers differ.
 */
public final class SlotPartitioning extends HashPartitioning {
  private static final long serialVersionUID = 1;

  public SlotPartitioning(Seq<Expression> keys, int partitions) {
    super(keys, partitions);
  }

  @Override
  public Expression partitionIdExpression() {
    return Slots.in(super.partitionIdExpression());
  }

  @Override
  public String nodeName() {
    return "HashPartitioning";
  }
}
