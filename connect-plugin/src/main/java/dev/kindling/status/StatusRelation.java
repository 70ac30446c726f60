package dev.kindling.status;

import dev.kindling.spark.Scala;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.MultiInstanceRelation;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.jspecify.annotations.Nullable;
import scala.Enumeration;
import scala.Option;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * A status table that has not been read yet. Views and Connect's plan cache keep analysed plans, so
 * rows that were read during analysis would never change again.
 */
final class StatusRelation extends LogicalPlan implements MultiInstanceRelation {
  private final StatusTable table;
  private final Seq<Attribute> output;

  StatusRelation(StatusTable table) {
    this(table, Scala.seq(Scala.list(DataTypeUtils.toAttributes(table.schema()))));
  }

  private StatusRelation(StatusTable table, Seq<Attribute> output) {
    this.table = table;
    this.output = output;
  }

  LogicalPlan read(SparkSession session) {
    return new LocalRelation(output, Scala.seq(table.rows(session)), false, Option.empty());
  }

  /** Borrowed, so that the rule that reads these can pass over most plans at once. */
  @Override
  public Seq<Enumeration.Value> nodePatterns() {
    return Scala.seq(List.of(TreePattern.LOCAL_RELATION()));
  }

  @Override
  public Seq<Attribute> output() {
    return output;
  }

  @Override
  public LogicalPlan newInstance() {
    return new StatusRelation(table);
  }

  @Override
  public String nodeName() {
    return table.functionName();
  }

  @Override
  public Seq<LogicalPlan> children() {
    return Scala.seq(List.of());
  }

  @Override
  public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
    return this;
  }

  /** It has no arguments for Catalyst to copy, and nothing in it changes. */
  @Override
  public LogicalPlan makeCopy(Object[] arguments) {
    return new StatusRelation(table, output);
  }

  @Override
  public int productArity() {
    return 0;
  }

  @Override
  public Object productElement(int index) {
    throw new IndexOutOfBoundsException(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof StatusRelation;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StatusRelation that && output.equals(that.output);
  }

  @Override
  public int hashCode() {
    return output.hashCode();
  }
}
