package dev.kindling.rowpath.slots;

import dev.kindling.spark.Scala;
import java.io.Serializable;
import java.math.BigInteger;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.expressions.codegen.JavaCode;
import org.apache.spark.sql.execution.RangeExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataTypes;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** {@code range} with its bounds and its number of slices in a slot. The step stays in the code. */
public final class SlotRange extends StandInExec {
  private static final long serialVersionUID = 1;

  /**
   * Spark's range looks at a limit above it once in this many rows. The same number here makes a
   * query with a limit evaluate the same rows, and so raise the same errors.
   */
  private static final int BATCH = 1000;

  public SlotRange(RangeExec range) {
    super(range);
  }

  /** A range that comes near overflowing is left to Spark. */
  static boolean suits(RangeExec range) {
    BigInteger steps = range.numElements().bigInteger().abs().add(BigInteger.valueOf(BATCH));
    BigInteger span = steps.multiply(BigInteger.valueOf(range.step()).abs());
    return span.add(BigInteger.valueOf(range.start()).abs()).bitLength() < Long.SIZE;
  }

  /** How the rows are dealt to partitions. Generated code calls it. */
  public record Slices(long start, long step, long rows, int slices) implements Serializable {
    public long first(int slice) {
      return start + rowsBefore(slice) * step;
    }

    public long size(int slice) {
      return rowsBefore(slice + 1) - rowsBefore(slice);
    }

    /** {@code rows * slice / slices}, without overflow. */
    private long rowsBefore(int slice) {
      return rows / slices * slice + rows % slices * slice / slices;
    }
  }

  @Override
  public String doProduce(CodegenContext ctx) {
    RangeExec range = (RangeExec) original;
    long step = range.step();
    String slices =
        GeneratedFields.of(
            ctx, new Slices(range.start(), step, range.numElements().toLong(), range.numSlices()));
    String rowsOut = metricTerm(ctx, "numOutputRows");
    String task = GeneratedFields.declare(ctx, "TaskContext", "task", "TaskContext.get()");
    String next = GeneratedFields.declare(ctx, "long", "next", "0L");
    String unbatched = GeneratedFields.declare(ctx, "long", "unbatched", "-1L");
    String batch = GeneratedFields.declare(ctx, "int", "batch", "0");
    String rows = ctx.freshName("rows");
    String done = ctx.freshName("done");
    String first = ctx.freshName("first");
    String id = ctx.freshName("id");
    String advance = ctx.freshName("advance");
    String limits = limitNotReachedCond();
    String stop = needStopCheck() ? "shouldStop()" : "false";
    ExprCode row = ExprCode.forNonNullValue(JavaCode.variable(id, DataTypes.LongType));

    String advanceBy =
        ctx.addNewFunction(
            advance,
            """
            private void %s(int rows) {
              %s += rows * %sL;
              %s -= rows;
              %s.add(rows);
              %s.taskMetrics().inputMetrics().incRecordsRead(rows);
            }
            """
                .formatted(advance, next, step, batch, rowsOut, task),
            false);
    String open =
        """
        if (%1$s < 0) {
          %1$s = %3$s.size(%4$s);
          %2$s = %3$s.first(%4$s);
        }
        """
            .formatted(unbatched, next, slices, ctx.currentPartitionIndexVar());
    String refill =
        """
        if (%1$s == 0) {
          if (%2$s == 0) break;
          %1$s = (int) java.lang.Math.min(%2$s, %3$sL);
          %2$s -= %1$s;
        }
        int %4$s = %1$s;
        long %5$s = %6$s;
        """
            .formatted(batch, unbatched, BATCH, rows, first, next);
    String produce =
        """
        for (int %1$s = 0; %1$s < %2$s; %1$s++) {
          long %3$s = %4$s + %1$s * %5$sL;
          %6$s
          if (%7$s) {
            %8$s(%1$s + 1);
            return;
          }
        }
        %8$s(%2$s);
        """
            .formatted(
                done,
                rows,
                id,
                first,
                step,
                consume(ctx, Scala.seq(List.of(row)), null),
                stop,
                advanceBy);
    return "%swhile (%s true) {\n%s%s%s.killTaskIfInterrupted();\n}\n"
        .formatted(open, limits, refill, produce, task);
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return this;
  }

  @Override
  public Seq<RDD<InternalRow>> inputRDDs() {
    return ((RangeExec) original).inputRDDs();
  }
}
