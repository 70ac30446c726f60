package dev.kindling.rowpath.slots;

import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.AttributeSet$;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.execution.BaseLimitExec;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.GlobalLimitExec;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * Stands in for a local or global limit, and counts down from a slot. Spark writes the limit into
 * the source and names its counter from a JVM-wide sequence, so even a repeated query is a new
 * class.
 */
public final class SlotLimit extends StandInExec {
  private static final long serialVersionUID = 1;

  /** The field that holds how many rows are still wanted. */
  private String wanted = "";

  public SlotLimit(SparkPlan original) {
    super(original);
  }

  private CodegenSupport child() {
    return (CodegenSupport) children().head();
  }

  private int offset() {
    return original instanceof GlobalLimitExec global ? global.offset() : 0;
  }

  @Override
  public String doProduce(CodegenContext ctx) {
    int limit = ((BaseLimitExec) original).limit(); // It includes the offset, and is -1 for none.
    wanted = GeneratedFields.of(ctx, "long", limit < 0 ? Long.MAX_VALUE : limit - offset());
    return child().produce(ctx, this);
  }

  @Override
  public Seq<String> limitNotReachedChecks() {
    Seq<String> above = super.limitNotReachedChecks();
    // With an offset Spark does not stop its input early, and so raises that input's errors.
    return offset() > 0 ? above : above.toList().$colon$colon(wanted + " > 0");
  }

  @Override
  public String doConsume(CodegenContext ctx, Seq<ExprCode> input, ExprCode row) {
    return """
    if (%1$s > 0) {
      %1$s--;
    } else if (%2$s > 0) {
      %2$s--;
      %3$s
    }
    """
        .formatted(GeneratedFields.of(ctx, "int", offset()), wanted, consume(ctx, input, null));
  }

  @Override
  public Seq<RDD<InternalRow>> inputRDDs() {
    return child().inputRDDs();
  }

  @Override
  public AttributeSet usedInputs() {
    return AttributeSet$.MODULE$.empty();
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return new SlotLimit(original.withNewChildrenInternal(children));
  }
}
