package dev.kindling.operator.join;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.Rethrow;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.ValueType;
import java.util.Arrays;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Semi, anti and existence joins that stream their left side. A row's search ends at its first
 * match. Spark's does too, but it may try the candidates in another order, so an error of the
 * condition counts only for a row that has no match: there Spark has tried them all.
 */
final class StreamedSemiJoin implements BatchIterator {
  private final JoinProbe probe;
  private final JoinKind kind;
  private final long[] matched = new long[Bits.words(Batch.MAX_ROWS)];
  private final int[] probeRows = new int[Batch.MAX_ROWS];
  private final int[] buildRows = new int[Batch.MAX_ROWS];

  /** The current batch's first error for each row that has had one. */
  private final TreeMap<Integer, Exception> errors = new TreeMap<>();

  /** It waits until the rows before it are out, since they may satisfy a LIMIT. */
  private @Nullable Exception error;

  StreamedSemiJoin(JoinProbe probe) {
    this.probe = probe;
    kind = probe.spec.kind();
  }

  @Override
  public @Nullable Batch next() {
    while (error == null) {
      if (!probe.advance()) {
        return null;
      }
      Batch output = joinBatch();
      if (output.size() > 0) {
        return output;
      }
    }
    throw Rethrow.unchecked(error);
  }

  private Batch joinBatch() {
    if (kind == JoinKind.SEMI && !probe.hasCondition()) {
      return probe.spec.leftAlone(probe.select(probe.rows, probe.hits()));
    }
    Arrays.fill(matched, 0);
    int end = probe.batch().size();
    if (probe.hasCondition()) {
      search();
      errors.keySet().removeIf(row -> Bits.get(matched, row));
      if (!errors.isEmpty()) {
        end = errors.firstKey();
        error = errors.get(end);
      }
    } else {
      for (int i = 0; i < probe.hits(); i++) {
        matched[probe.rows[i] >>> 6] |= 1L << probe.rows[i];
      }
    }
    return output(end);
  }

  /** Gives each row that is still without a match a few more candidates, round after round. */
  private void search() {
    int[] byKey = probe.table.byKey();
    int[] rows = probe.rows;
    int[] ids = probe.ids;
    int tried = 0;
    for (int open = probe.hits(); open > 0; ) {
      probe.checkKilled();
      int share = Batch.MAX_ROWS / open;
      int count = 0;
      for (int i = 0; i < open; i++) {
        int from = probe.table.start(ids[i]) + tried;
        int length = Math.min(share, probe.table.start(ids[i] + 1) - from);
        for (int j = 0; j < length; j++) {
          probeRows[count] = rows[i];
          buildRows[count++] = byKey[from + j];
        }
      }
      note(probe.test(probe.pairs(probeRows, buildRows, count, null)));
      tried += share;
      int stillOpen = 0;
      for (int i = 0; i < open; i++) {
        int candidates = probe.table.start(ids[i] + 1) - probe.table.start(ids[i]);
        if (candidates > tried && !Bits.get(matched, rows[i])) {
          rows[stillOpen] = rows[i];
          ids[stillOpen++] = ids[i];
        }
      }
      open = stillOpen;
    }
  }

  private void note(Verdict verdict) {
    Selection passed = verdict.passed();
    for (int i = 0; i < passed.count(); i++) {
      int row = probeRows[passed.rows()[i]];
      matched[row >>> 6] |= 1L << row;
    }
    for (Verdict.Failure failure : verdict.failures()) {
      errors.putIfAbsent(probeRows[failure.pair()], failure.error());
    }
  }

  private Batch output(int end) {
    if (kind == JoinKind.EXISTENCE) {
      long[] flags = new long[end];
      for (int row = 0; row < end; row++) {
        flags[row] = matched[row >>> 6] >>> row & 1;
      }
      return probe.spec.leftAlone(
          probe.batch().slice(0, end), new FlatVector(ValueType.BOOLEAN, end, flags, null));
    }
    long[] wanted = new long[matched.length];
    Bits.setFirst(wanted, end);
    for (int word = 0; word < wanted.length; word++) {
      wanted[word] &= kind == JoinKind.SEMI ? matched[word] : ~matched[word];
    }
    return probe.spec.leftAlone(probe.select(probeRows, Bits.list(wanted, probeRows)));
  }
}
