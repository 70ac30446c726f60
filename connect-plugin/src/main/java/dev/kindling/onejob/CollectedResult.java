package dev.kindling.onejob;

import dev.kindling.exec.KindlingPlan;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.CollectLimitExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.json4s.JValue;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import scala.collection.immutable.Seq;

/**
 * Passes on its child's rows. It is Spark's limit in name only: a Connect server collects the rows
 * of such a root, where for any other it asks for an RDD.
 */
public final class CollectedResult extends CollectLimitExec implements KindlingPlan {
  private static final long serialVersionUID = 1;

  CollectedResult(SparkPlan child) {
    super(Integer.MAX_VALUE, child, 0);
  }

  @Override
  public InternalRow[] executeCollect() {
    return child().executeCollect();
  }

  @Override
  public InternalRow[] executeTake(int count) {
    return child().executeTake(count);
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return child().execute();
  }

  @Override
  public Partitioning outputPartitioning() {
    return child().outputPartitioning();
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return child().outputOrdering();
  }

  @Override
  public SparkPlan doCanonicalize() {
    return child().canonicalized();
  }

  /** The limit's own are for a shuffle. */
  @Override
  public scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return child().metrics();
  }

  @Override
  public String nodeName() {
    return "KindlingCollect";
  }

  @Override
  public String argString(int maxFields) {
    return "";
  }

  @Override
  public SparkPlan withNewChildInternal(SparkPlan child) {
    return new CollectedResult(child);
  }

  @Override
  public SparkPlan makeCopy(Object[] arguments) {
    SparkPlan copy = new CollectedResult((SparkPlan) arguments[1]);
    copy.copyTagsFrom(this);
    return copy;
  }

  /** Scala cannot find the names of a Java constructor's parameters. */
  @Override
  public scala.collection.immutable.List<Tuple2<String, JValue>> jsonFields() {
    return scala.collection.immutable.List$.MODULE$.empty();
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof CollectedResult;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CollectedResult result && child().equals(result.child());
  }

  @Override
  public int hashCode() {
    return child().hashCode();
  }
}
