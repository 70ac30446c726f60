package dev.kindling.operator.join;

import dev.kindling.exec.Budget;
import dev.kindling.expression.Condition;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.hash.JoinTable;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.Selection;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Streams batches past a table, and looks each one's keys up. Every kind of join starts here. */
final class JoinProbe {
  private static final Batch NO_ROWS = new Batch(0);

  final JoinSpec spec;
  final JoinTable table;
  final Side build;

  /** The current batch's rows whose keys the table has, in order. */
  final int[] rows = new int[Batch.MAX_ROWS];

  /** The number of each such row's key. */
  final int[] ids = new int[Batch.MAX_ROWS];

  private final BatchIterator input;
  private final JoinTable.Finder finder;
  private long pairsTested;
  private @Nullable Condition condition;
  private Batch batch = NO_ROWS;
  private int hits;

  JoinProbe(JoinSpec spec, JoinTable table, Side build, BatchIterator input) {
    this.spec = spec;
    this.table = table;
    this.build = build;
    this.input = input;
    finder = table.finder();
  }

  /** Moves to the next batch, if there is one. */
  boolean advance() {
    checkKilled();
    Batch next = input.next();
    batch = next == null ? NO_ROWS : next;
    hits = next == null ? 0 : finder.find(spec.columns(build.other()).keys(next), rows, ids);
    return next != null;
  }

  Batch batch() {
    return batch;
  }

  /** How many of {@link #rows} and {@link #ids} are in use. */
  int hits() {
    return hits;
  }

  void checkKilled() {
    Budget.checkpoint();
  }

  boolean hasCondition() {
    return spec.condition() != null;
  }

  /** Only for a join that {@link #hasCondition}. */
  Verdict test(Batch pairs) {
    if (condition == null) {
      condition = Objects.requireNonNull(spec.condition()).condition();
    }
    pairsTested += pairs.size();
    Budget.checkPairs(pairsTested);
    return Verdict.of(condition, pairs);
  }

  /** Some rows of the current batch: the batch itself if they are all of them, in order. */
  Batch select(int[] selected, int count) {
    boolean all = count == batch.size();
    for (int i = 0; all && i < count; i++) {
      all = selected[i] == i;
    }
    return all ? batch : batch.select(new Selection(selected, count));
  }

  /** Rows of the current batch beside rows of the table, which are null where not matched. */
  Batch pairs(int[] probeRows, int[] buildRows, int count, long @Nullable [] matched) {
    Batch streamed = select(probeRows, count);
    Batch built = BuildColumn.select(table, new Selection(buildRows, count), matched);
    return build == Side.LEFT ? spec.pairs(built, streamed) : spec.pairs(streamed, built);
  }

  /** The table's rows whose bits have this value. */
  BatchIterator buildRows(long[] marks, boolean value) {
    return new BatchIterator() {
      private final int[] found = new int[Batch.MAX_ROWS];
      private int row;

      @Override
      public @Nullable Batch next() {
        int count = 0;
        for (int end = table.rows().size(); row < end && count < found.length; row++) {
          found[count] = row;
          count += Bits.get(marks, row) == value ? 1 : 0;
        }
        return count == 0 ? null : BuildColumn.select(table, new Selection(found, count), null);
      }
    };
  }
}
