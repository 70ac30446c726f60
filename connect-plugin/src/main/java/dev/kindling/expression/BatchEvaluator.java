package dev.kindling.expression;

import dev.kindling.bridge.CatalystValues;
import dev.kindling.expression.derived.ChosenStrings;
import dev.kindling.expression.derived.Leaf;
import dev.kindling.expression.vectorized.VectorProgram;
import dev.kindling.kernels.Engine;
import dev.kindling.kernels.Tier;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.run.Frame;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.LaneVector;
import dev.kindling.kernels.vector.Rethrow;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import java.util.List;
import java.util.Objects;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.jspecify.annotations.Nullable;

/** Evaluates one task's batches, each on the best tier that can take it. */
final class BatchEvaluator {
  /**
   * The outputs of some of a batch's rows. Large values that Spark's code computes cut a batch into
   * several.
   *
   * @param outputs of every row of the batch, or else of the selected ones alone
   * @param selected the rows of the batch that passed
   * @param count how many those are
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Result(Batch outputs, long[] selected, int count) {}

  private final ProcessorProgram program;
  private final @Nullable ProcessorMetrics metrics;
  private final @Nullable Vector[] constants;
  private final @Nullable ChosenStrings[] strings;

  // Made when they are first needed, so that a query that stays on kernels compiles nothing.
  private @Nullable KernelRunner kernel;
  private VectorProgram.@Nullable Runner rest;
  private @Nullable RowEvaluator all;

  private final Backoff restBackoff = new Backoff();

  private Batch batch = new Batch(0);

  /** The batch's rows before this one are done. */
  private int position;

  private @Nullable Exception error;

  BatchEvaluator(ProcessorProgram program, @Nullable ProcessorMetrics metrics) {
    this.program = program;
    this.metrics = metrics;
    constants = new Vector[program.outputs().size()];
    strings = new ChosenStrings[constants.length];
  }

  /** Forgets the rest of the batch in hand, and its error. */
  void reset() {
    position = batch.size();
    error = null;
  }

  /** The next result with a row in it, or null at the input's end. */
  @Nullable Result next(BatchIterator input) {
    while (true) {
      if (error != null) {
        throw Rethrow.unchecked(error);
      }
      if (position == batch.size()) {
        Batch next = input.next();
        // The last batch could keep alive a table whose memory has been given back.
        batch = next == null ? new Batch(0) : next;
        position = 0;
        if (next == null) {
          return null;
        }
      }
      long start = System.nanoTime();
      Result result = evaluate();
      if (metrics != null && program.all() != null) {
        metrics.time().add(System.nanoTime() - start);
      }
      if (result.count() > 0) {
        return result;
      }
    }
  }

  private Result evaluate() {
    RowProgram whole = program.all();
    if (whole == null) {
      position = batch.size();
      return new Result(allRows(null), firstRows(position), position);
    }
    Result result = position == 0 ? inColumns() : null;
    if (result != null) {
      return result;
    }
    if (all == null) {
      all = new RowEvaluator(whole);
    }
    if (position == 0) {
      count(Tier.SPARK);
      all.start(batch, firstRows(batch.size()));
    }
    RowEvaluator.Piece piece = all.next();
    error = piece.error();
    return assemble(piece, false, null);
  }

  /** The whole batch, or null if Spark's code must take it. */
  private @Nullable Result inColumns() {
    Kernel code = program.kernel();
    VectorProgram left = program.rest();
    if ((code == null && left == null) || restBackoff.skips()) {
      return null;
    }
    Frame results = code == null ? null : runKernel(code);
    if (left != null && (code == null || results != null)) {
      return runRest(left, results);
    }
    if (results == null) {
      return null;
    }
    position = batch.size();
    int count = Bits.count(results.selected());
    return new Result(count == 0 ? batch : allRows(results), results.selected(), count);
  }

  private @Nullable Frame runKernel(Kernel code) {
    if (kernel == null) {
      kernel = new KernelRunner(code);
    }
    Tier tier = kernel.nextTier();
    Frame results = tier == Tier.SPARK ? null : kernel.run(tier, batch);
    kernel.saw(batch.size());
    if (results != null) {
      count(tier);
    } else if (tier != Tier.SPARK) {
      countReevaluation();
    }
    return results;
  }

  private void countReevaluation() {
    if (metrics != null) {
      metrics.reevaluated().add(1L);
    }
  }

  private void count(Tier tier) {
    Engine.shared().count(tier, batch.size());
    if (metrics != null) {
      metrics.rowsOn(tier).add(batch.size());
    }
  }

  /** Null if the rest fails: Spark may raise another expression's error first, or none at all. */
  private @Nullable Result runRest(VectorProgram left, @Nullable Frame results) {
    long[] selected = results == null ? firstRows(batch.size()) : results.selected().clone();
    Batch outputs;
    try {
      if (rest == null) {
        rest = left.open();
      }
      outputs = rest.run(batch, selected);
    } catch (Exception | AssertionError | StackOverflowError _) {
      // Spark's routines assert, and the JDK's regular expressions recurse. A user's function may
      // also have failed because its task was killed, and must not be called again.
      TaskContext task = TaskContext.get();
      if (task != null) {
        task.killTaskIfInterrupted();
      }
      // A function that fails half way keeps its state: a map's entries would join the next map.
      rest = null;
      restBackoff.record(true);
      countReevaluation();
      return null;
    }
    restBackoff.record(false);
    if (left.hasFastPath() && results == null) {
      count(Tier.PRIMITIVES);
    }
    if (left.callsSpark()) {
      count(Tier.SPARK);
    }
    if (outputs.size() == 0) {
      position = batch.size();
      return new Result(outputs, selected, 0);
    }
    return assemble(new RowEvaluator.Piece(outputs, selected, batch.size(), null), true, results);
  }

  /**
   * The outputs of a piece's rows.
   *
   * @param isRest whether the piece has only what the kernel does not compute
   */
  private Result assemble(RowEvaluator.Piece piece, boolean isRest, @Nullable Frame results) {
    position = piece.end();
    int count = piece.outputs().size();
    Selection rows = count == batch.size() ? null : Selection.of(piece.selected());
    Vector[] columns = new Vector[constants.length];
    for (int i = 0, computed = 0; i < columns.length; i++) {
      ProcessorProgram.Output output = program.outputs().get(i);
      boolean passed =
          output instanceof ProcessorProgram.Passed || output instanceof ProcessorProgram.Constant;
      if (!passed && !isRest) {
        columns[i] = piece.outputs().column(computed++);
      } else if (output instanceof ProcessorProgram.Rest(int index)) {
        columns[i] = piece.outputs().column(index);
      } else {
        Vector column = column(i, results);
        columns[i] = rows == null ? column : column.select(rows);
      }
    }
    return new Result(new Batch(count, columns), piece.selected(), count);
  }

  /** The outputs of every row, where Spark's code computes none. */
  private Batch allRows(@Nullable Frame results) {
    Vector[] columns = new Vector[constants.length];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = column(i, results);
    }
    return new Batch(batch.size(), columns);
  }

  private Vector column(int index, @Nullable Frame results) {
    return switch (program.outputs().get(index)) {
      case ProcessorProgram.Passed(int column) -> batch.column(column);
      case ProcessorProgram.Constant(Literal literal) ->
          DictionaryVector.constant(constant(index, literal), batch.size());
      case ProcessorProgram.Computed(int output, ValueType type) ->
          new LaneVector(type, batch.size(), Objects.requireNonNull(results).outputs().get(output));
      case ProcessorProgram.Chosen(int output, List<Leaf> leaves) -> {
        ChosenStrings chosen = strings[index];
        if (chosen == null) {
          chosen = new ChosenStrings(leaves);
          strings[index] = chosen;
        }
        yield chosen.of(batch, Objects.requireNonNull(results).outputs().get(output));
      }
      case ProcessorProgram.Wide(int source) -> Objects.requireNonNull(kernel).wideValues(source);
      case ProcessorProgram.Rest _ ->
          throw new IllegalStateException("no kernel computes output " + index);
    };
  }

  private Vector constant(int index, Literal literal) {
    Vector entry = constants[index];
    if (entry == null) {
      entry = CatalystValues.entry(literal);
      constants[index] = entry;
    }
    return entry;
  }

  private static long[] firstRows(int count) {
    long[] rows = new long[Block.WORDS];
    Bits.setFirst(rows, count);
    return rows;
  }
}
