package dev.kindling.source.range;

import dev.kindling.plan.Decision;
import dev.kindling.plan.OperatorRule;
import dev.kindling.plan.RuleContext;
import java.math.BigInteger;
import org.apache.spark.sql.execution.RangeExec;

/** Lets the operators above a range start in columns. Alone, a range gains nothing. */
public final class RangeRule implements OperatorRule<RangeExec> {
  /** The rows that Spark's generated code makes at a time. */
  private static final int SPARKS_BATCH = 1000;

  @Override
  public Class<RangeExec> target() {
    return RangeExec.class;
  }

  @Override
  public Decision plan(RangeExec range, RuleContext context) {
    if (range.isEmptyRange()) {
      return Decision.decline("the range is empty");
    }
    if (range.numSlices() <= 0) {
      return Decision.decline("the range has no partition");
    }
    if (overflows(range)) {
      return Decision.decline("the range's length or step is too large for 64 bits");
    }
    return Decision.accept(context.over(new RangeOperator(range)), 0);
  }

  /**
   * Spark's own code loses rows where their number, or the span of a batch, does not fit a long.
   */
  private static boolean overflows(RangeExec range) {
    if (!range.numElements().isValidLong()) {
      return true;
    }
    long rows =
        Math.min(SPARKS_BATCH, Math.ceilDiv(range.numElements().toLong(), range.numSlices()));
    return BigInteger.valueOf(rows).multiply(BigInteger.valueOf(range.step())).bitLength()
        >= Long.SIZE;
  }
}
