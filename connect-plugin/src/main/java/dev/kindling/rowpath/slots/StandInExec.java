package dev.kindling.rowpath.slots;

import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Map;
import scala.collection.immutable.Seq;

/**
 * Generates other code for one of Spark's operators, as a {@link StandIn} does for an expression.
 */
abstract sealed class StandInExec extends SparkPlan implements CodegenSupport
    permits SlotLimit, SlotRange {
  private static final long serialVersionUID = 1;

  final SparkPlan original;
  private transient @Nullable CodegenSupport parent;

  StandInExec(SparkPlan original) {
    this.original = original;
  }

  @Override
  public @Nullable CodegenSupport parent() {
    return parent;
  }

  @Override
  public void parent_$eq(CodegenSupport parent) {
    this.parent = parent;
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return original.execute();
  }

  @Override
  public Seq<SparkPlan> children() {
    return original.children();
  }

  @Override
  public SparkPlan doCanonicalize() {
    return original.canonicalized();
  }

  @Override
  public Seq<Attribute> output() {
    return original.output();
  }

  @Override
  public Partitioning outputPartitioning() {
    return original.outputPartitioning();
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return original.outputOrdering();
  }

  @Override
  public Seq<Distribution> requiredChildDistribution() {
    return original.requiredChildDistribution();
  }

  @Override
  public Map<String, SQLMetric> metrics() {
    return original.metrics();
  }

  @Override
  public AttributeSet producedAttributes() {
    return original.producedAttributes();
  }

  @Override
  public String nodeName() {
    return original.nodeName();
  }

  @Override
  public String simpleString(int maxFields) {
    return original.simpleString(maxFields);
  }

  @Override
  public String verboseStringWithOperatorId() {
    // The first line holds the operator's number, which Spark looks up by identity.
    return original
        .verboseStringWithOperatorId()
        .replace(original.formattedNodeName(), formattedNodeName());
  }

  @Override
  public int productArity() {
    return 1;
  }

  @Override
  public Object productElement(int index) {
    return original;
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof StandInExec;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StandInExec standIn && original.equals(standIn.original);
  }

  @Override
  public int hashCode() {
    return original.hashCode();
  }
}
