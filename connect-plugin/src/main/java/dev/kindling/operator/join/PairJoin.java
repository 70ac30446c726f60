package dev.kindling.operator.join;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.hash.JoinTable;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.Rethrow;
import dev.kindling.kernels.vector.Selection;
import java.util.Arrays;
import java.util.Objects;
import org.apache.spark.sql.errors.QueryExecutionErrors;
import org.jspecify.annotations.Nullable;

/**
 * Inner and outer joins. The streamed rows come out in order, each with its matches or with nulls,
 * and then the table's rows that had no match, if the join keeps them.
 */
final class PairJoin implements BatchIterator {
  private final JoinProbe probe;
  private final JoinTable table;
  private final JoinKind kind;

  // The candidates in hand. With unique keys they are the probe's own arrays.
  private final int[] probeRows;
  private final int[] buildRows;

  /** The table's rows that have had a match, if the others are to come out. */
  private final long @Nullable [] marks;

  private final @Nullable OuterRows outer;

  // The next candidate: the probe's hit, and how many of its key's rows have been taken.
  private int hit;
  private int taken;

  private boolean batchDone = true;
  private boolean inputDone;
  private BatchIterator ready = () -> null;

  /** It waits until the rows before it are out, since they may satisfy a LIMIT. */
  private @Nullable Exception error;

  PairJoin(JoinProbe probe) {
    this.probe = probe;
    table = probe.table;
    kind = probe.spec.kind();
    probeRows = table.hasUniqueKeys() ? probe.rows : new int[Batch.MAX_ROWS];
    buildRows = table.hasUniqueKeys() ? probe.ids : new int[Batch.MAX_ROWS];
    marks = kind.keepsUnmatched(probe.build) ? new long[Bits.words(table.rows().size())] : null;
    outer = kind.keepsUnmatched(probe.build.other()) ? new OuterRows() : null;
  }

  @Override
  public @Nullable Batch next() {
    while (true) {
      Batch output = ready.next();
      if (output != null || inputDone) {
        return output;
      }
      if (error != null) {
        throw Rethrow.unchecked(error);
      }
      if (batchDone && !startBatch()) {
        continue;
      }
      probe.checkKilled();
      output = joinCandidates();
      if (output.size() > Batch.MAX_ROWS) {
        ready = BatchIterator.over(output);
      } else if (output.size() > 0) {
        return output;
      }
    }
  }

  /** Tries every pair, and returns the table's rows that have a match. The join must keep them. */
  long[] markAll() {
    while (!inputDone) {
      var _ = next();
    }
    return Objects.requireNonNull(marks);
  }

  /** Whether there is a batch that may give rows. */
  private boolean startBatch() {
    inputDone = !probe.advance();
    if (inputDone && marks != null) {
      BatchIterator unmatched = probe.buildRows(marks, false);
      ready = Batches.map(unmatched, rows -> probe.spec.withNulls(probe.build, rows));
    }
    hit = 0;
    if (outer != null) {
      outer.next = 0;
    }
    return !inputDone && (probe.hits() > 0 || outer != null);
  }

  private Batch joinCandidates() {
    int count = table.hasUniqueKeys() ? takeAll() : takeSome();
    batchDone = hit == probe.hits();
    // The streamed rows before this one have had all their candidates.
    int settled = batchDone ? probe.batch().size() : probe.rows[hit];
    if (probe.hasCondition() && count > 0) {
      Batch pairs = probe.pairs(probeRows, buildRows, count, null);
      Verdict verdict = probe.test(pairs);
      Selection passed = verdict.passed();
      if (!verdict.failures().isEmpty()) {
        Verdict.Failure first = verdict.failures().getFirst();
        error = first.error();
        settled = probeRows[first.pair()];
        int before = -Arrays.binarySearch(passed.rows(), 0, passed.count(), first.pair()) - 1;
        passed = new Selection(passed.rows(), before);
      }
      if (kind == JoinKind.INNER) {
        // The columns that the condition has read are not gathered from afar again.
        return passed.count() == count ? pairs : pairs.select(passed);
      }
      count = keep(passed);
    }
    if (marks != null) {
      mark(marks, count);
    }
    return outer != null
        ? outer.merge(count, settled)
        : probe.pairs(probeRows, buildRows, count, null);
  }

  private int takeAll() {
    hit = probe.hits();
    table.toRows(buildRows, hit);
    return hit;
  }

  private int takeSome() {
    int[] byKey = table.byKey();
    int count = 0;
    while (hit < probe.hits() && count < Batch.MAX_ROWS) {
      int from = table.start(probe.ids[hit]) + taken;
      int remaining = table.start(probe.ids[hit] + 1) - from;
      int length = Math.min(remaining, Batch.MAX_ROWS - count);
      int row = probe.rows[hit];
      for (int i = 0; i < length; i++) {
        probeRows[count + i] = row;
        buildRows[count + i] = byKey[from + i];
      }
      count += length;
      if (length == remaining) {
        hit++;
        taken = 0;
      } else {
        taken += length;
      }
    }
    return count;
  }

  private int keep(Selection passed) {
    int[] pairs = passed.rows();
    for (int i = 0; i < passed.count(); i++) {
      probeRows[i] = probeRows[pairs[i]];
      buildRows[i] = buildRows[pairs[i]];
    }
    return passed.count();
  }

  private void mark(long[] bits, int count) {
    for (int i = 0; i < count; i++) {
      int row = buildRows[i];
      if (kind == JoinKind.LEFT_SINGLE && Bits.get(bits, row)) {
        throw QueryExecutionErrors.scalarSubqueryReturnsMultipleRows();
      }
      bits[row >>> 6] |= 1L << row;
    }
  }

  /** Puts the streamed rows that have no match in their places among the pairs. */
  private final class OuterRows {
    private final int[] streamed = new int[2 * Batch.MAX_ROWS];
    private final int[] built = new int[streamed.length];
    private final long[] matched = new long[Bits.words(streamed.length)];

    /** The batch's first row that has not come out at all. */
    private int next;

    private int size;

    Batch merge(int pairs, int settled) {
      if (table.rows().size() == 0) {
        return probe.spec.withNulls(probe.build.other(), probe.batch());
      }
      Arrays.fill(matched, 0);
      size = 0;
      for (int i = 0; i < pairs; i++) {
        if (kind == JoinKind.LEFT_SINGLE && probeRows[i] < next) {
          error = QueryExecutionErrors.scalarSubqueryReturnsMultipleRows();
          return output();
        }
        addUnmatchedUpTo(probeRows[i]);
        matched[size >>> 6] |= 1L << size;
        streamed[size] = probeRows[i];
        built[size++] = buildRows[i];
        next = probeRows[i] + 1;
      }
      addUnmatchedUpTo(settled);
      return output();
    }

    private void addUnmatchedUpTo(int end) {
      for (; next < end; next++) {
        streamed[size] = next;
        built[size++] = 0;
      }
    }

    private Batch output() {
      return probe.pairs(streamed, built, size, Bits.allSet(matched, size) ? null : matched);
    }
  }
}
