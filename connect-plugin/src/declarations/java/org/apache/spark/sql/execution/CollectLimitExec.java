package org.apache.spark.sql.execution;

import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * What javac reads in place of Spark's class of this name, for the reason that {@code Exchange}
 * gives. {@code CollectedResult} is its subclass.
 */
public class CollectLimitExec extends SparkPlan {
  public CollectLimitExec(int limit, SparkPlan child, int offset) {}

  public native int limit();

  public native SparkPlan child();

  public native int offset();

  public native SparkPlan withNewChildInternal(SparkPlan child);

  @Override
  public final native Seq<SparkPlan> children();

  @Override
  public final native SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children);

  @Override
  public native Seq<Attribute> output();

  @Override
  public native RDD<InternalRow> doExecute();

  @Override
  public native int productArity();

  @Override
  public native Object productElement(int index);

  @Override
  public native boolean canEqual(Object other);
}
