package dev.kindling.operator.aggregate;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.hash.KeyTable;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The groups that a task holds, with the state of their functions. */
final class GroupTable {
  private final Aggregation aggregation;
  private final KeyTable table;
  private final Accumulators accumulators;
  private final GroupStates states;
  private final List<Aggregator.Output> outputs;
  private final GroupedRows rows;
  private long rowsTaken;
  private long tableBytes;
  private int batchRows;

  /** The groups at which the {@link SortFallback} is still to come. */
  private int fallBackAt = Integer.MAX_VALUE;

  private boolean fellBack;

  GroupTable(Aggregation aggregation) {
    this.aggregation = aggregation;
    table = new KeyTable(aggregation.inputs().subList(0, aggregation.keys()));
    rows = new GroupedRows(aggregation.keys() > 0);
    accumulators = new Accumulators(aggregation.inputs().size(), rows.grouped);
    outputs =
        aggregation.functions().stream().map(function -> function.start(accumulators)).toList();
    states = accumulators.states();
    states.reserve(1);
  }

  int size() {
    return rows.grouped ? table.size() : 1;
  }

  /** For the table that takes a task's first rows. */
  void expect(SortFallback fallback) {
    fallBackAt = fallback.groups();
  }

  /**
   * Spark holds its first groups on the heap whatever their size, and a spill would lose the row at
   * which it falls back.
   */
  boolean maySpill() {
    return size() > (fallBackAt == Integer.MAX_VALUE ? 1 : SortFallback.DEFAULT_GROUPS);
  }

  boolean fellBack() {
    return fellBack;
  }

  long rowsTaken() {
    return rowsTaken;
  }

  /** The heap that it holds at the peak of taking another batch like the last. */
  long bytesToGrow() {
    return tableBytes + states.bytesAt(table.size() + batchRows);
  }

  /** Takes the selected rows; null selects all. */
  void add(Batch batch, long @Nullable [] selected) {
    rows.select(batch.size(), selected);
    if (rows.count == 0) {
      return;
    }
    if (batch.hasFailures()) {
      add(loaded(rows.of(batch)), null);
      return;
    }
    rowsTaken += rows.count;
    if (!rows.grouped) {
      accumulators.add(batch, rows);
      return;
    }
    Batch keys = rows.of(batch.columns(0, aggregation.keys()));
    int known = table.size();
    insert(keys);
    rows.groupCount = table.size();
    int early = table.size() < fallBackAt ? rows.count : rowsBeforeFallback(known);
    if (early == rows.count) {
      accumulators.add(batch, rows);
      return;
    }
    long[] before = new long[Block.WORDS];
    Bits.setFirst(before, rows.list()[early]);
    addSome(batch, before);
    accumulators.fallBack(fallBackAt);
    fallBackAt = Integer.MAX_VALUE;
    fellBack = true;
    Arrays.setAll(before, word -> ~before[word]);
    addSome(batch, before);
  }

  /** Spark falls back after the row that starts the last group that it hashes. */
  private int rowsBeforeFallback(int knownGroups) {
    int early = 0;
    for (int groups = knownGroups; groups < fallBackAt; early++) {
      groups = Math.max(groups, rows.groups[early] + 1);
    }
    return early;
  }

  private void addSome(Batch batch, long[] wanted) {
    long[] kept = new long[Block.WORDS];
    Arrays.setAll(kept, word -> wanted[word] & rows.bits[word]);
    GroupedRows some = new GroupedRows(true);
    some.narrow(rows, kept);
    if (some.count > 0) {
      accumulators.add(batch, some);
    }
  }

  /** Each row as a group of its own, in the columns of {@link #output}. It must hold no group. */
  Batch passThrough(Batch batch) {
    rows.select(batch.size(), null);
    Arrays.setAll(rows.groups, row -> row);
    rows.groupCount = batch.size();
    states.clear();
    accumulators.add(batch.hasFailures() ? loaded(batch) : batch, rows);
    return batch.columns(0, aggregation.keys()).concat(functions(0, batch.size()));
  }

  /** How many groups, from one on, make a batch. */
  int rowsThatFit(int from) {
    return states.rowsThatFit(from, Math.min(size() - from, Batch.MAX_ROWS));
  }

  Batch keys(int from, int count) {
    return table.keys(from, count);
  }

  /** The keys, and then each function's columns. They stay good whatever becomes of the groups. */
  Batch output(int from, int count) {
    return keys(from, count).concat(functions(from, count));
  }

  /** The keys, and then their state. */
  Batch save(int from, int count) {
    return keys(from, count).concat(states.save(from, count));
  }

  /** Takes what {@link #save} gave, for keys that it does not have yet. */
  void restore(Batch saved) {
    int from = table.size();
    insert(saved.columns(0, aggregation.keys()));
    states.reserve(table.size());
    states.restore(from, saved.columns(aggregation.keys(), saved.width()));
  }

  private void insert(Batch keys) {
    int known = table.size();
    table.insert(keys, rows.groups);
    if (table.size() > known) {
      tableBytes = table.bytesToInsert(keys);
      batchRows = keys.size();
    }
  }

  private Batch functions(int from, int count) {
    List<Vector> columns = new ArrayList<>();
    outputs.forEach(output -> columns.addAll(output.columns(from, count)));
    return new Batch(count, columns.toArray(Vector[]::new));
  }

  /** Spark evaluates all of an aggregate's input, so an error that was put off is raised here. */
  static Batch loaded(Batch batch) {
    Vector[] columns = new Vector[batch.width()];
    Arrays.setAll(columns, column -> batch.column(column).load());
    return new Batch(batch.size(), columns);
  }
}
