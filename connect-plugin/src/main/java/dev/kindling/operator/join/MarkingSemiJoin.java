package dev.kindling.operator.join;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.hash.JoinTable;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.Rethrow;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import java.util.Arrays;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Semi, anti and existence joins whose left side is the table. The right side marks the rows that
 * it matches, and nothing comes out until it has ended. Errors count as in {@link
 * StreamedSemiJoin}.
 */
final class MarkingSemiJoin implements BatchIterator {
  private final JoinProbe probe;
  private final JoinTable table;
  private final long[] marks;
  private final TreeMap<Integer, Exception> errors = new TreeMap<>();
  private @Nullable BatchIterator output;

  MarkingSemiJoin(JoinProbe probe) {
    this.probe = probe;
    table = probe.table;
    marks = new long[Bits.words(table.rows().size())];
  }

  @Override
  public @Nullable Batch next() {
    if (output == null) {
      JoinSpec spec = probe.spec;
      if (spec.kind() == JoinKind.EXISTENCE) {
        markAll();
        output = Batches.concat(flagged(true), flagged(false));
      } else {
        output = Batches.map(rows(spec.kind() == JoinKind.SEMI), spec::leftAlone);
      }
    }
    return output.next();
  }

  /** Reads the streamed side to its end, and gives the table's rows that have a match, or none. */
  BatchIterator rows(boolean matched) {
    markAll();
    return probe.buildRows(marks, matched);
  }

  private BatchIterator flagged(boolean matched) {
    Vector flag = new FlatVector(ValueType.BOOLEAN, 1, new long[] {matched ? 1 : 0}, null);
    return Batches.map(
        probe.buildRows(marks, matched),
        rows -> probe.spec.leftAlone(rows, DictionaryVector.constant(flag, rows.size())));
  }

  private void markAll() {
    Candidates candidates = probe.hasCondition() ? new Candidates() : null;
    while (probe.advance()) {
      if (candidates == null) {
        markKeys();
      } else {
        candidates.testBatch();
      }
    }
    errors.keySet().removeIf(row -> Bits.get(marks, row));
    if (!errors.isEmpty()) {
      throw Rethrow.unchecked(errors.firstEntry().getValue());
    }
  }

  private void markKeys() {
    int[] byKey = table.byKey();
    for (int i = 0; i < probe.hits(); i++) {
      int from = table.start(probe.ids[i]);
      if (!Bits.get(marks, byKey[from])) {
        for (int at = from, end = table.start(probe.ids[i] + 1); at < end; at++) {
          Bits.set(marks, byKey[at], true);
        }
      }
    }
  }

  /**
   * For each key, the rows that may still lack a mark. A marked row leaves its list, so a key that
   * is frequent on both sides does not cost the product of the two counts.
   */
  private final class Candidates {
    private final int[] byKey = table.byKey().clone();
    private final int[] ends = new int[table.keys()];
    private final int[] probeRows = new int[Batch.MAX_ROWS];
    private final int[] buildRows = new int[Batch.MAX_ROWS];

    Candidates() {
      Arrays.setAll(ends, id -> table.start(id + 1));
    }

    void testBatch() {
      int count = 0;
      for (int i = 0; i < probe.hits(); i++) {
        int id = probe.ids[i];
        int at = table.start(id);
        while (at < ends[id]) {
          if (Bits.get(marks, byKey[at])) {
            byKey[at] = byKey[--ends[id]];
            continue;
          }
          probeRows[count] = probe.rows[i];
          buildRows[count++] = byKey[at++];
          if (count == Batch.MAX_ROWS) {
            test(count);
            count = 0;
          }
        }
      }
      if (count > 0) {
        test(count);
      }
    }

    private void test(int count) {
      probe.checkKilled();
      Verdict verdict = probe.test(probe.pairs(probeRows, buildRows, count, null));
      Selection passed = verdict.passed();
      for (int i = 0; i < passed.count(); i++) {
        Bits.set(marks, buildRows[passed.rows()[i]], true);
      }
      for (Verdict.Failure failure : verdict.failures()) {
        errors.putIfAbsent(buildRows[failure.pair()], failure.error());
      }
    }
  }
}
