package dev.kindling.exec;

import dev.kindling.columns.LaneRows;
import dev.kindling.columns.LaneVector;
import dev.kindling.columns.Lanes;
import dev.kindling.columns.SelectedVector;
import dev.kindling.strings.Leaf;
import dev.kindling.support.Scala;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.Option;
import scala.collection.Iterator;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** A filter and a projection, from columns to columns or to rows. */
public final class KindlingProject extends KindlingExec {
  private static final long serialVersionUID = 1;

  /** Where a column of the result comes from. */
  public sealed interface Origin extends Serializable {
    /** A column of the input, of any type. */
    record Passed(int column) implements Origin {}

    /** An output of the kernel. */
    record Computed(int output, boolean raises) implements Origin {}

    /** The string that an output of the kernel chooses. */
    record Chosen(int output, boolean raises, List<Leaf> leaves) implements Origin {}
  }

  /** The projection, with an origin for each of its entries. */
  public record Projecting(
      Kernel kernel,
      @Nullable Expression condition,
      List<NamedExpression> entries,
      List<Origin> origins)
      implements Work {
    @Override
    public List<Expression> shown() {
      return entries.stream().map(Expression.class::cast).toList();
    }

    @Override
    public SparkPlan over(SparkPlan filtered) {
      return new ProjectExec(Scala.seq(entries), filtered);
    }
  }

  private final Projecting work;

  public KindlingProject(Projecting work, SparkPlan child) {
    super(work, child);
    this.work = work;
  }

  @Override
  public String nodeName() {
    if (shape() == null) {
      return "SparkInColumns";
    }
    return work.kernel().outputs().isEmpty() && work.condition() != null
        ? "KindlingFilter"
        : "KindlingProject";
  }

  /** The outputs whose evaluation can raise an error, here or in an operator below. */
  public List<Attribute> raisingOutputs() {
    List<Attribute> below =
        child() instanceof KindlingProject lower ? lower.raisingOutputs() : List.of();
    List<Attribute> raising = new ArrayList<>();
    for (int i = 0; i < work.origins().size(); i++) {
      boolean raises =
          switch (work.origins().get(i)) {
            case Origin.Computed computed -> computed.raises();
            case Origin.Chosen chosen -> chosen.raises();
            case Origin.Passed(int column) ->
                !below.isEmpty() && below.contains(child().output().apply(column));
          };
      if (raises) {
        raising.add(work.entries().get(i).toAttribute());
      }
    }
    return raising;
  }

  /** With the exact classes, the code that reads rows back makes no virtual call. */
  @Override
  public Option<Seq<String>> vectorTypes() {
    if (onlyRenames(work.kernel())) {
      return Option.empty();
    }
    List<String> names = new ArrayList<>();
    for (Attribute column : Scala.list(output())) {
      Class<?> other =
          work.origins().get(names.size()) instanceof Origin.Passed
              ? SelectedVector.class
              : ColumnVector.class;
      names.add((Lanes.alwaysFits(column.dataType()) ? LaneVector.class : other).getName());
    }
    return Option.apply(Scala.seq(names));
  }

  @Override
  public RDD<ColumnarBatch> doExecuteColumnar() {
    Task task =
        new Task(
            work.kernel(),
            work.origins(),
            Scala.list(output()).stream().map(Attribute::dataType).toList(),
            counters());
    return child()
        .executeColumnar()
        .mapPartitionsInternal(task, false, Scala.tag(ColumnarBatch.class));
  }

  /** Where it does not, Spark plans its own reader above. */
  @Override
  public boolean supportsRowBased() {
    return !onlyRenames(work.kernel()) && LaneRows.suits(Scala.list(output()));
  }

  @Override
  public RDD<InternalRow> doExecute() {
    if (!supportsRowBased()) {
      return new ColumnarToRowExec(this).execute();
    }
    return doExecuteColumnar()
        .mapPartitionsInternal(new ToRows(output().size()), false, Scala.tag(InternalRow.class));
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return new KindlingProject(work, children.head());
  }

  private static boolean onlyRenames(Kernel kernel) {
    return kernel.gates().isEmpty() && kernel.outputs().isEmpty();
  }

  private record ToRows(int fields)
      implements Function1<Iterator<ColumnarBatch>, Iterator<InternalRow>>, Serializable {
    @Override
    public Iterator<InternalRow> apply(Iterator<ColumnarBatch> batches) {
      return new LaneRows(batches, fields);
    }
  }

  private record Task(Kernel kernel, List<Origin> origins, List<DataType> types, Counters counters)
      implements Function1<Iterator<ColumnarBatch>, Iterator<ColumnarBatch>>, Serializable {
    @Override
    public Iterator<ColumnarBatch> apply(Iterator<ColumnarBatch> input) {
      return onlyRenames(kernel)
          ? input.map(this::rearrange)
          : new ProjectedBatches(input, kernel, origins, types, counters);
    }

    private ColumnarBatch rearrange(ColumnarBatch batch) {
      counters.rowsOut().add(batch.numRows());
      return new ColumnarBatch(
          origins.stream()
              .map(origin -> batch.column(((Origin.Passed) origin).column()))
              .toArray(ColumnVector[]::new),
          batch.numRows());
    }
  }
}
