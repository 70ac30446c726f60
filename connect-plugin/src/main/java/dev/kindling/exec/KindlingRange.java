package dev.kindling.exec;

import dev.kindling.support.Scala;
import java.io.Serializable;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.RangeExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.collection.Iterator;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Range;
import scala.collection.immutable.Seq;

/** Spark's {@code range}, in columns, with the same rows in the same partitions. */
public final class KindlingRange extends SparkPlan {
  private static final long serialVersionUID = 1;

  private final RangeExec range;
  private @Nullable SQLMetric rowsOut;

  public KindlingRange(RangeExec range) {
    this.range = range;
  }

  /** Spark's own code loses rows where their number, or the span of 1,000, does not fit a long. */
  public static boolean suits(RangeExec range) {
    if (range.isEmptyRange() || !range.numElements().isValidLong() || range.numSlices() <= 0) {
      return false;
    }
    long rows = Math.min(1000, Math.ceilDiv(range.numElements().toLong(), range.numSlices()));
    return BigInteger.valueOf(rows).multiply(BigInteger.valueOf(range.step())).bitLength()
        < Long.SIZE;
  }

  public RangeExec asSpark() {
    return range;
  }

  @Override
  public Seq<Attribute> output() {
    return range.output();
  }

  @Override
  public Partitioning outputPartitioning() {
    return range.outputPartitioning();
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return range.outputOrdering();
  }

  @Override
  public SparkPlan doCanonicalize() {
    return range.canonicalized();
  }

  @Override
  public boolean supportsColumnar() {
    return true;
  }

  @Override
  public synchronized scala.collection.immutable.Map<String, SQLMetric> metrics() {
    if (rowsOut == null) {
      rowsOut = SQLMetrics.createMetric(sparkContext(), "number of output rows");
    }
    return Scala.map(Map.of("numOutputRows", rowsOut));
  }

  @Override
  public RDD<ColumnarBatch> doExecuteColumnar() {
    BigInteger count = range.numElements().bigInteger();
    BigInteger parts = BigInteger.valueOf(range.numSlices());
    List<Slice> slices = new ArrayList<>();
    long done = 0;
    for (int part = 1; part <= range.numSlices(); part++) {
      long end = count.multiply(BigInteger.valueOf(part)).divide(parts).longValue();
      // The product may wrap, but the sum is a value of the range, and so comes out right.
      slices.add(new Slice(range.start() + done * range.step(), end - done));
      done = end;
    }
    // Partitions travel by the user's serializer, and Kryo may refuse all but Spark's classes.
    return sparkContext()
        .parallelize(
            new Range.Exclusive(0, slices.size(), 1), slices.size(), Scala.tag(Object.class))
        .mapPartitionsInternal(
            new Task(slices, range.step(), longMetric("numOutputRows")),
            false,
            Scala.tag(ColumnarBatch.class));
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return range.execute();
  }

  @Override
  public String argString(int maxFields) {
    return "(%d, %d, step=%d, splits=%d)"
        .formatted(range.start(), range.end(), range.step(), range.numSlices());
  }

  @Override
  public Seq<SparkPlan> children() {
    return Scala.seq(List.of());
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return this;
  }

  @Override
  public int productArity() {
    return 1;
  }

  @Override
  public Object productElement(int index) {
    return range;
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof KindlingRange;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof KindlingRange that && range.equals(that.range);
  }

  @Override
  public int hashCode() {
    return range.hashCode();
  }

  private record Slice(long first, long count) implements Serializable {}

  private record Task(List<Slice> slices, long step, SQLMetric rowsOut)
      implements Function1<Iterator<Object>, Iterator<ColumnarBatch>>, Serializable {
    @Override
    public Iterator<ColumnarBatch> apply(Iterator<Object> index) {
      Slice slice = slices.get((Integer) index.next());
      return new RangeBatches(slice.first(), slice.count(), step, rowsOut);
    }
  }
}
