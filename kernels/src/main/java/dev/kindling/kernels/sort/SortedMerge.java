package dev.kindling.kernels.sort;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchBuilder;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.ValueType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Merges sorted runs. Of rows that tie, those of an earlier run come first.
 *
 * <p>It holds one batch of each run. No row that is still to be read can precede the earliest of
 * those batches' last rows, so each round takes the rows up to that one and sorts them. That keeps
 * the work in loops over arrays, where a heap would compare row by row.
 */
public final class SortedMerge implements BatchIterator {
  private final List<SortField> fields;
  private final List<Run> runs = new ArrayList<>();
  private final BatchBuilder round;
  private BatchIterator merged = () -> null;

  public SortedMerge(List<BatchIterator> runs, List<ValueType> types, List<SortField> fields) {
    this.fields = fields;
    runs.forEach(run -> this.runs.add(new Run(run)));
    round = new BatchBuilder(types);
  }

  @Override
  public @Nullable Batch next() {
    Batch batch = merged.next();
    if (batch != null) {
      return batch;
    }
    runs.removeIf(run -> !run.fill());
    if (runs.isEmpty()) {
      return null;
    }
    int first = 0;
    for (int i = 1; i < runs.size(); i++) {
      if (runs.get(i).compareToLast(runs.get(i).last(), runs.get(first)) < 0) {
        first = i;
      }
    }
    List<Batch> pieces = new ArrayList<>();
    for (int i = 0; i < runs.size(); i++) {
      Run run = runs.get(i);
      int end = run.endOfRowsUpTo(runs.get(first), i <= first);
      if (end > run.position) {
        pieces.add(run.batch.slice(run.position, end - run.position));
        run.position = end;
      }
    }
    if (pieces.size() == 1) {
      return pieces.getFirst();
    }
    round.clear();
    pieces.forEach(round::append);
    Batch rows = round.build();
    merged =
        BatchIterator.over(rows.select(new Selection(RowSorter.sort(rows, fields), rows.size())));
    return merged.next();
  }

  private final class Run {
    private final BatchIterator input;
    private Batch batch = new Batch(0);
    private SortKeys keys = new SortKeys(batch, List.of());
    private int position;

    Run(BatchIterator input) {
      this.input = input;
    }

    /** Whether it has a row left. */
    boolean fill() {
      if (position == batch.size()) {
        Batch next = input.next();
        if (next == null) {
          return false;
        }
        batch = next;
        keys = new SortKeys(next, fields);
        position = 0;
      }
      return true;
    }

    int last() {
      return batch.size() - 1;
    }

    int compareToLast(int row, Run other) {
      return keys.compare(row, other.keys, other.last());
    }

    int endOfRowsUpTo(Run bound, boolean withTies) {
      int low = position;
      int high = batch.size();
      while (low < high) {
        int middle = (low + high) >>> 1;
        int order = compareToLast(middle, bound);
        if (order < 0 || (order == 0 && withTies)) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      return low;
    }
  }
}
