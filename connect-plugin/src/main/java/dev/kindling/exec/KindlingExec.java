package dev.kindling.exec;

import dev.kindling.kernels.shape.Shape;
import dev.kindling.support.Scala;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * An operator that filters a columnar input and computes on it with one shape. It stands for some
 * of Spark's operators, and they answer for it in all that planning asks: partitioning, ordering
 * and the canonical form, in which the constants count.
 *
 * <p>Its expressions are not among {@link #expressions}: a rule that rewrote them would leave the
 * shape behind.
 */
public abstract class KindlingExec extends SparkPlan {
  private static final long serialVersionUID = 1;

  /** All of an operator but its child. */
  public interface Work extends Serializable {
    Kernel kernel();

    /** The filter, as Spark would have it. */
    @Nullable Expression condition();

    /** What it computes after the filter, for people to read. */
    List<? extends Expression> shown();

    /** Spark's operator for what comes after the filter. */
    SparkPlan over(SparkPlan filtered);
  }

  private final Work work;
  private final SparkPlan child;
  private final SparkPlan spark;
  private final Seq<Attribute> output;
  private @Nullable Counters counters;
  private transient @Nullable String hash;

  KindlingExec(Work work, SparkPlan child) {
    this.work = work;
    this.child = child;
    Expression condition = work.condition();
    spark = work.over(condition == null ? child : new FilterExec(condition, child));
    output = spark.output();
  }

  public final SparkPlan child() {
    return child;
  }

  public final Kernel kernel() {
    return work.kernel();
  }

  /** Null where Spark's code evaluates every row. */
  public final @Nullable Shape shape() {
    Kernel.Code code = work.kernel().code();
    return code == null ? null : code.bound().shape();
  }

  public final synchronized @Nullable String hash() {
    Shape shape = shape();
    if (hash == null && shape != null) {
      hash = shape.hash();
    }
    return hash;
  }

  /** Spark's operators for the same work, over the same child. */
  public final SparkPlan asSpark() {
    return spark;
  }

  final synchronized Counters counters() {
    if (counters == null) {
      counters = Counters.create(sparkContext());
    }
    return counters;
  }

  @Override
  public final scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return Scala.map(counters().byName());
  }

  @Override
  public final boolean supportsColumnar() {
    return true;
  }

  @Override
  public final Seq<Attribute> output() {
    return output;
  }

  @Override
  public final Seq<SparkPlan> children() {
    return Scala.seq(List.of(child));
  }

  @Override
  public final Partitioning outputPartitioning() {
    return spark.outputPartitioning();
  }

  @Override
  public final Seq<SortOrder> outputOrdering() {
    return spark.outputOrdering();
  }

  @Override
  public final SparkPlan doCanonicalize() {
    return spark.canonicalized();
  }

  @Override
  public final String argString(int maxFields) {
    List<? extends Expression> all = work.shown();
    String first =
        all.stream().limit(maxFields).map(Object::toString).collect(Collectors.joining(", "));
    String more = all.size() > maxFields ? ", ... " + (all.size() - maxFields) + " more" : "";
    String filter = work.condition() == null ? "" : ", where " + work.condition();
    return (hash() == null ? "[" : "shape=" + hash() + ", [") + first + more + "]" + filter;
  }

  @Override
  public final int productArity() {
    return 2;
  }

  @Override
  public final Object productElement(int index) {
    return index == 0 ? work : child;
  }

  @Override
  public final boolean canEqual(Object other) {
    return getClass().isInstance(other);
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof KindlingExec that && work.equals(that.work) && child.equals(that.child);
  }

  @Override
  public final int hashCode() {
    return Objects.hash(work.shown(), work.condition(), child);
  }
}
