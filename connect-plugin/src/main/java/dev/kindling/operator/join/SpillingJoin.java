package dev.kindling.operator.join;

import dev.kindling.kernels.hash.JoinTable;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchBuilder;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.ValueType;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.execution.metric.SQLMetric;

/**
 * Joins two inputs of any size within one task. If the build side does not fit in a table, both
 * sides are split by the hashes of their keys, and each pair of partitions is joined in the same
 * way with its smaller side as the table (a grace hash join). What hashing cannot split, such as
 * one huge key on both sides, is joined block by block.
 *
 * <p>Each method gives an iterator, and at most one table is alive at a time.
 */
final class SpillingJoin {
  private final JoinSpec spec;
  private final TableMemory memory;
  private final SQLMetric splits;

  /** {@code splits} counts the times that a build side did not fit. */
  SpillingJoin(JoinSpec spec, SQLMetric splits) {
    this(spec, new TableMemory(), splits);
  }

  private SpillingJoin(JoinSpec spec, TableMemory memory, SQLMetric splits) {
    this.spec = spec;
    this.memory = memory;
    this.splits = splits;
  }

  /** All of one side's rows, for {@link #join}. */
  StoredRows store(Side side, BatchIterator input) {
    StoredRows rows = StoredRows.buffered(spec.types(side));
    for (Batch batch = input.next(); batch != null; batch = input.next()) {
      TaskContext.get().killTaskIfInterrupted();
      rows.add(batch);
    }
    return rows;
  }

  /** Finds the smaller side by always reading from the one that has given less, until one ends. */
  BatchIterator joinOnSmaller(BatchIterator left, BatchIterator right) {
    StoredRows leftRows = StoredRows.buffered(spec.types(Side.LEFT));
    StoredRows rightRows = StoredRows.buffered(spec.types(Side.RIGHT));
    while (true) {
      TaskContext.get().killTaskIfInterrupted();
      Side side = leftRows.tableBytes() < rightRows.tableBytes() ? Side.LEFT : Side.RIGHT;
      Batch batch = side.pick(left, right).next();
      if (batch == null) {
        BatchIterator streamed =
            Batches.concat(side.pick(rightRows, leftRows).drain(), side.pick(right, left));
        return join(side, side.pick(leftRows, rightRows), streamed, false);
      }
      side.pick(leftRows, rightRows).add(batch);
    }
  }

  /** With {@code inOrder}, the streamed rows keep their order even if they have to be split. */
  BatchIterator join(Side build, StoredRows built, BatchIterator streamed, boolean inOrder) {
    if (memory.reserve(built.tableBytes())) {
      return inMemory(build, built, streamed);
    }
    if (!inOrder) {
      return split(build, built, streamed, 1);
    }
    SpillingJoin numbered = new SpillingJoin(spec.numbering(build.other()), memory, splits);
    return RowNumbers.inOrder(numbered.split(build, built, RowNumbers.append(streamed), 1));
  }

  private BatchIterator inMemory(Side build, StoredRows built, BatchIterator streamed) {
    List<ValueType> types = spec.types(build);
    BatchBuilder rows = new BatchBuilder(types);
    for (int i = 0; i < types.size(); i++) {
      rows.column(i).reserve((int) built.rows());
    }
    BatchIterator input = built.drain();
    for (Batch batch = input.next(); batch != null; batch = input.next()) {
      rows.append(batch);
    }
    return probe(build, rows, table -> spec.probe(table, build, streamed));
  }

  /** Builds a table in the memory that has been reserved, and gives that back after the join. */
  private BatchIterator probe(
      Side build, BatchBuilder rows, Function<JoinTable, BatchIterator> join) {
    JoinTable table = spec.columns(build).table(rows.build(), false);
    memory.shrink(rows.retainedBytes() + table.indexBytes());
    return Batches.andThen(join.apply(table), () -> memory.shrink(0));
  }

  private BatchIterator split(Side build, StoredRows built, BatchIterator streamed, int depth) {
    splits.add(1L);
    long before = built.rows();
    List<StoredRows> builds = HashPartitions.split(spec, build, built.drain(), depth);
    List<StoredRows> streams = HashPartitions.split(spec, build.other(), streamed, depth);
    List<StoredRows> lefts = build.pick(builds, streams);
    List<StoredRows> rights = build.pick(streams, builds);
    var pairs = IntStream.range(0, HashPartitions.COUNT).iterator();
    return Batches.flatten(
        () -> {
          if (!pairs.hasNext()) {
            return null;
          }
          int i = pairs.nextInt();
          // Hashing leaves about a sixteenth of the rows together, unless they share a key.
          boolean shrank = builds.get(i).rows() < before - before / 8;
          return joinPartitions(lefts.get(i), rights.get(i), shrank, depth);
        });
  }

  private BatchIterator joinPartitions(
      StoredRows left, StoredRows right, boolean shrank, int depth) {
    Side build = left.tableBytes() < right.tableBytes() ? Side.LEFT : Side.RIGHT;
    StoredRows built = build.pick(left, right);
    StoredRows streamed = build.pick(right, left);
    Runnable delete =
        () -> {
          left.delete();
          right.delete();
        };
    if (built.rows() == 0 && !spec.kind().keepsUnmatched(build.other())) {
      delete.run();
      return Batches.NONE;
    }
    if (memory.reserve(built.tableBytes())) {
      return inMemory(build, built, streamed.drain());
    }
    return shrank
        ? split(build, built, streamed.drain(), depth + 1)
        : Batches.andThen(inBlocks(left, right, build), delete);
  }

  /**
   * The side whose unmatched rows matter becomes the tables, so that each block has met every row
   * of the other side when it is done. A full join has two such sides, and so takes two passes.
   */
  private BatchIterator inBlocks(StoredRows left, StoredRows right, Side smaller) {
    if (spec.kind() != JoinKind.FULL_OUTER) {
      Side build = spec.kind().streams(smaller) ? smaller : smaller.other();
      StoredRows streamed = build.pick(right, left);
      return blocks(
          build, build.pick(left, right), table -> spec.probe(table, build, streamed.read()));
    }
    JoinSpec leftOuter = spec.as(JoinKind.LEFT_OUTER);
    return Batches.concat(
        blocks(Side.LEFT, left, table -> leftOuter.probe(table, Side.LEFT, right.read())),
        Batches.deferred(() -> blocks(Side.RIGHT, right, table -> unmatchedRight(table, left))));
  }

  private BatchIterator unmatchedRight(JoinTable right, StoredRows left) {
    var marking = new MarkingSemiJoin(new JoinProbe(spec, right, Side.RIGHT, left.read()));
    return Batches.map(marking.rows(false), rows -> spec.withNulls(Side.RIGHT, rows));
  }

  private BatchIterator blocks(
      Side build, StoredRows built, Function<JoinTable, BatchIterator> join) {
    List<ValueType> types = spec.types(build);
    BatchIterator input = built.read();
    return Batches.flatten(
        () -> {
          BatchBuilder block = new BatchBuilder(types);
          for (Batch batch = input.next(); batch != null; batch = input.next()) {
            block.append(batch);
            // The next batch may double the builder's arrays.
            if (!memory.reserve(
                2 * TableMemory.estimate(types, block.size(), block.stringBytes()))) {
              break;
            }
          }
          return block.size() == 0 ? null : probe(build, block, join);
        });
  }
}
