package dev.kindling.operator.aggregate;

import dev.kindling.expression.MaskedBatch;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.hash.KeyHash;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchBuilder;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.memory.SpillFile;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Groups that did not fit, split by a hash of their keys. A partition has the saved state of some
 * groups, and then rows in their order, so that going on from it changes no result by one bit.
 */
final class SpilledGroups {
  private static final int PARTITION_BITS = 4;

  /**
   * A partition's rows are gathered until they have half a batch, or this many bytes of strings.
   */
  private static final int BUFFERED_BYTES = 64 << 10;

  /** {@code level} says how many times its groups have been split. */
  record Partition(int level, Run states, Run rows) {}

  /** Rows on disk. */
  static final class Run {
    private @Nullable SpillFile file;
    private @Nullable BatchBuilder buffer;

    /** The rows, once. */
    BatchIterator read() {
      return file == null ? () -> null : file.read();
    }

    void delete() {
      if (file != null) {
        file.delete();
      }
    }

    private void append(Batch batch) {
      file = file == null ? new SpillFile(types(batch)) : file;
      buffer = buffer == null ? BatchBuilder.like(batch) : buffer;
      buffer.append(batch);
      if (buffer.size() >= Batch.MAX_ROWS / 2 || buffer.stringBytes() >= BUFFERED_BYTES) {
        file.write(buffer.build());
        buffer.clear();
      }
    }

    private void finish() {
      if (file != null && buffer != null) {
        file.write(buffer.build());
        file.finish();
        buffer = null;
      }
    }
  }

  private final int keys;
  private final int level;
  private final List<Partition> partitions;
  private final long[] hashes = new long[Batch.MAX_ROWS];
  private final int[][] lists = new int[1 << PARTITION_BITS][Batch.MAX_ROWS];

  SpilledGroups(int keys, int level) {
    this.keys = keys;
    this.level = level;
    partitions =
        Stream.generate(() -> new Partition(level, new Run(), new Run()))
            .limit(lists.length)
            .toList();
  }

  static List<ValueType> types(Batch batch) {
    return IntStream.range(0, batch.width())
        .mapToObj(column -> batch.column(column).type())
        .toList();
  }

  /** There may be no row. */
  static Batch selected(MaskedBatch masked) {
    Batch batch = masked.batch();
    return Bits.allSet(masked.selected(), batch.size())
        ? batch
        : batch.select(Selection.of(masked.selected()));
  }

  /** Takes what {@link GroupTable#save} gave. */
  void addStates(Batch saved) {
    split(saved, Partition::states);
  }

  void addRows(Batch rows) {
    split(rows, Partition::rows);
  }

  List<Partition> finish() {
    for (Partition partition : partitions) {
      partition.states.finish();
      partition.rows.finish();
    }
    return partitions;
  }

  private void split(Batch batch, java.util.function.Function<Partition, Run> run) {
    BatchIterator pieces = BatchIterator.over(GroupTable.loaded(batch)).bounded();
    for (Batch piece = pieces.next(); piece != null; piece = pieces.next()) {
      KeyHash.hash(piece.columns(0, keys), level, hashes);
      int[] counts = new int[lists.length];
      for (int row = 0; row < piece.size(); row++) {
        int partition = (int) (hashes[row] >>> (Long.SIZE - PARTITION_BITS));
        lists[partition][counts[partition]++] = row;
      }
      for (int partition = 0; partition < counts.length; partition++) {
        if (counts[partition] > 0) {
          run.apply(partitions.get(partition))
              .append(piece.select(new Selection(lists[partition], counts[partition])));
        }
      }
    }
  }
}
