package dev.kindling.expression;

import dev.kindling.bridge.RowReader;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.rowpath.slots.Slots;
import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Predicate$;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Tuple2;
import scala.collection.immutable.Seq;

/** Evaluates a {@link RowProgram} with Spark's own generated code, for one task. */
final class RowEvaluator {
  /**
   * What became of a batch's rows up to some row.
   *
   * @param outputs of the rows that passed
   * @param selected which those are
   * @param end the first row that is still to do: the batch's size, unless the outputs grew too
   *     large
   * @param error that of the row after them, if it raised one
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Piece(Batch outputs, long[] selected, int end, @Nullable Exception error) {}

  private final RowProgram program;
  private final @Nullable BasePredicate filter;
  private final @Nullable UnsafeProjection projection;
  private final InputRows tested;
  private final InputRows projected;
  private final RowReader results;
  private @Nullable DeferredErrors deferred;

  // The batch, those of its candidates that have passed and are still to project, and the filter's
  // error.
  private Batch batch = new Batch(0);
  private long[] pending = {};
  private @Nullable Exception filterError;

  RowEvaluator(RowProgram program) {
    this.program = program;
    filter =
        program.conjuncts().isEmpty()
            ? null
            : Predicate$.MODULE$.create(
                Slots.in(allInTurn(program.conjuncts())), Scala.seq(program.tested().attributes()));
    projection =
        program.outputs().isEmpty()
            ? null
            : projection(outputsAndHoisted(program), Scala.seq(program.projected().attributes()));
    tested = new InputRows(program.tested());
    projected = new InputRows(program.projected());
    results = new RowReader(outputsAndHoisted(program).stream().map(Expression::dataType).toList());
    if (filter != null) {
      filter.initialize(TaskContext.getPartitionId());
    }
  }

  static UnsafeProjection projection(List<Expression> outputs, Seq<Attribute> input) {
    return outputs.stream().anyMatch(output -> output.exists(RenewedProjection::buildsMap))
        ? new RenewedProjection(() -> generate(outputs, input))
        : generate(outputs, input);
  }

  private static UnsafeProjection generate(List<Expression> outputs, Seq<Attribute> input) {
    List<Expression> own =
        outputs.stream()
            .map(each -> Slots.in(each.freshCopyIfContainsStatefulExpression()))
            .toList();
    UnsafeProjection projection = UnsafeProjection.create(Scala.seq(own), input);
    projection.initialize(TaskContext.getPartitionId());
    return projection;
  }

  /**
   * Filters a batch's candidates, up to the first that raises an error. It keeps their bitmap, and
   * changes it.
   */
  void start(Batch rows, long[] candidates) {
    batch = rows;
    pending = candidates;
    filterError = null;
    if (filter == null) {
      return;
    }
    Selection selection = Selection.of(candidates);
    Arrays.fill(pending, 0);
    try {
      tested.start(batch, selection);
      for (int i = 0; i < selection.count(); i++) {
        int row = selection.rows()[i];
        pending[row >>> 6] |= (filter.eval(tested.row(i)) ? 1L : 0L) << row;
      }
    } catch (Exception e) {
      filterError = e;
    }
  }

  /**
   * Projects the next rows that have passed, until the outputs fill a batch or a row raises an
   * error.
   */
  Piece next() {
    if (projection == null) {
      return new Piece(new Batch(Bits.count(pending)), pending, batch.size(), filterError);
    }
    results.clear();
    if (deferred != null) {
      deferred.clear();
    }
    Selection selection = Selection.of(pending);
    long[] selected = new long[Block.WORDS];
    int end = batch.size();
    Exception error = filterError;
    try {
      projected.start(batch, selection);
      for (int i = 0; i < selection.count(); i++) {
        int row = selection.rows()[i];
        if (results.isFull()) {
          end = row;
          error = null;
          break;
        }
        results.append(project(projection, projected.row(i)));
        selected[row >>> 6] |= 1L << row;
      }
    } catch (Exception e) {
      error = e;
    }
    Arrays.setAll(pending, word -> pending[word] & ~selected[word]);
    Batch outputs = results.build().columns(0, program.outputs().size());
    return new Piece(deferred == null ? outputs : deferred.attachTo(outputs), selected, end, error);
  }

  private InternalRow project(UnsafeProjection all, InternalRow values) {
    try {
      return all.apply(values);
    } catch (Exception e) {
      if (program.deferred().isEmpty()) {
        throw e;
      }
      if (deferred == null) {
        deferred = new DeferredErrors(program);
      }
      return deferred.evaluate(values, results.size());
    }
  }

  /**
   * Another operator's expressions may share a subexpression with these, and have it evaluated
   * always.
   */
  static List<Expression> outputsAndHoisted(RowProgram program) {
    return Stream.concat(program.outputs().stream(), program.hoisted().stream().map(IsNull::new))
        .toList();
  }

  /** Unlike {@code AND}, and like Spark's filter, it stops at a condition that is null. */
  private static Expression allInTurn(List<Expression> conditions) {
    if (conditions.size() == 1) {
      return conditions.getFirst();
    }
    List<Tuple2<Expression, Expression>> failures = new ArrayList<>();
    // The first branch hides the others from the elimination of common subexpressions.
    for (Expression condition : conditions) {
      failures.add(
          new Tuple2<>(
              new Not(new EqualNullSafe(condition, Literal.TrueLiteral())),
              Literal.FalseLiteral()));
    }
    return new CaseWhen(Scala.seq(failures), Option.apply(Literal.TrueLiteral()));
  }
}
