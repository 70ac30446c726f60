package dev.kindling.operator.window;

import dev.kindling.exec.Tasks;
import dev.kindling.expression.BoundProcessor;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.sort.KeyChanges;
import dev.kindling.kernels.sort.SortField;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.Selection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the rows of each partition whose rank is within a limit.
 *
 * @param keys adds the computed keys to the input's {@code width} columns
 * @param kind {@code row_number}, {@code rank} or {@code dense_rank}
 */
record GroupLimitStage(
    BoundProcessor keys,
    int width,
    List<SortField> partitionKey,
    List<SortField> order,
    RankCall.Kind kind,
    int limit)
    implements Tasks.Stage {
  @Override
  public BatchIterator open(BatchIterator input) {
    return new Limiter(this, keys.project(input)).coalesced();
  }

  private static final class Limiter implements BatchIterator {
    private final GroupLimitStage stage;
    private final BatchIterator input;
    private final KeyChanges partitions;
    private final KeyChanges peers;
    private long rowNumber;
    private long rank;

    Limiter(GroupLimitStage stage, BatchIterator input) {
      this.stage = stage;
      this.input = input;
      partitions = new KeyChanges(stage.partitionKey);
      peers = new KeyChanges(stage.order);
    }

    @Override
    public @Nullable Batch next() {
      while (rank <= stage.limit || !stage.partitionKey.isEmpty()) {
        Batch batch = input.next();
        if (batch == null) {
          break;
        }
        Batch columns = batch.columns(0, stage.width);
        Selection kept = rowsWithinLimit(batch);
        if (kept.count() > 0) {
          return kept.count() == batch.size() ? columns : columns.select(kept);
        }
      }
      return null;
    }

    private Selection rowsWithinLimit(Batch batch) {
      long[] firstRows = partitions.next(batch);
      long[] firstPeers = peers.next(batch);
      boolean dense = stage.kind == RankCall.Kind.DENSE_RANK;
      boolean tiesShareRank = stage.kind != RankCall.Kind.ROW_NUMBER;
      int[] rows = new int[batch.size()];
      int count = 0;
      for (int row = 0; row < rows.length; row++) {
        rowNumber++;
        if (Bits.get(firstRows, row)) {
          rowNumber = 1;
          rank = 1;
        } else if (!tiesShareRank || Bits.get(firstPeers, row)) {
          rank = dense ? rank + 1 : rowNumber;
        }
        rows[count] = row;
        count += rank <= stage.limit ? 1 : 0;
      }
      return new Selection(rows, count);
    }
  }
}
