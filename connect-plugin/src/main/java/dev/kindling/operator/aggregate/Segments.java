package dev.kindling.operator.aggregate;

import dev.kindling.expression.MaskedBatch;
import dev.kindling.expression.MaskedIterator;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.sort.SortField;
import dev.kindling.kernels.sort.SortKeys;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.Selection;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate's input, cut into segments that share no group. Where the rows are sorted by some of
 * the keys, as after a window, a group is complete once those change. So each segment's groups are
 * handed on before the next is read, and the table stays within the processor's cache.
 */
final class Segments implements MaskedIterator {
  /** Enough rows to repay setting up a table. */
  private static final int MIN_ROWS = 4 * Batch.MAX_ROWS;

  private final MaskedIterator input;
  private final List<SortField> clusteredBy;

  /** The start of the next segment, in the batch that ended this one. */
  private @Nullable MaskedBatch rest;

  private boolean atCut;
  private long rows;

  /**
   * @param clusteredBy the keys in which equal rows are adjacent; with none, there is one segment
   */
  Segments(MaskedIterator input, List<Integer> clusteredBy) {
    this.input = input;
    this.clusteredBy = clusteredBy.stream().map(key -> new SortField(key, true, true)).toList();
  }

  /** Null at the end of the segment. */
  @Override
  public @Nullable MaskedBatch next() {
    if (atCut) {
      return null;
    }
    MaskedBatch masked = rest == null ? input.next() : rest;
    rest = null;
    if (masked == null || clusteredBy.isEmpty()) {
      return masked;
    }
    rows += Bits.count(masked.selected());
    return rows < MIN_ROWS || masked.batch().hasFailures() ? masked : upToLastChange(masked);
  }

  /** Once {@link #next} has given null, starts the next segment. Returns false if there is none. */
  boolean advance() {
    boolean more = atCut;
    atCut = false;
    rows = 0;
    return more;
  }

  private MaskedBatch upToLastChange(MaskedBatch masked) {
    int last =
        BitSet.valueOf(new SortKeys(SpilledGroups.selected(masked), clusteredBy).changes()).length()
            - 1;
    if (last < 0) {
      return masked;
    }
    long[] before = new long[Block.WORDS];
    long[] after = new long[Block.WORDS];
    Bits.setFirst(before, Selection.of(masked.selected()).rows()[last]);
    for (int word = 0; word < before.length; word++) {
      after[word] = masked.selected()[word] & ~before[word];
      before[word] &= masked.selected()[word];
    }
    rest = new MaskedBatch(masked.batch(), after);
    atCut = true;
    return new MaskedBatch(masked.batch(), before);
  }
}
