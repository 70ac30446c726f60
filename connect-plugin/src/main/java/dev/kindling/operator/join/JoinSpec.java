package dev.kindling.operator.join;

import dev.kindling.expression.BoundProcessor;
import dev.kindling.kernels.hash.JoinTable;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.operator.broadcast.KeyedColumns;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a task needs to know of a join, however its inputs reach it.
 *
 * @param numbered the side, if any, whose last column numbers its rows and goes out after the
 *     join's own columns
 */
record JoinSpec(
    JoinKind kind,
    KeyedColumns left,
    KeyedColumns right,
    @Nullable BoundProcessor condition,
    @Nullable Side numbered)
    implements Serializable {

  KeyedColumns columns(Side side) {
    return side.pick(left, right);
  }

  /** The types of a side's batches, with its computed keys and its row numbers. */
  List<ValueType> types(Side side) {
    List<ValueType> types = new ArrayList<>(columns(side).types());
    if (side == numbered) {
      types.add(ValueType.LONG);
    }
    return types;
  }

  JoinSpec as(JoinKind other) {
    return new JoinSpec(other, left, right, condition, numbered);
  }

  JoinSpec numbering(Side side) {
    return new JoinSpec(kind, left, right, condition, side);
  }

  /** Joins a table of one side with the other side's batches, which have their keys. */
  BatchIterator probe(JoinTable table, Side build, BatchIterator input) {
    JoinProbe probe = new JoinProbe(this, table, build, input);
    if (kind.givesPairs()) {
      return new PairJoin(probe);
    }
    return build == Side.RIGHT ? new StreamedSemiJoin(probe) : new MarkingSemiJoin(probe);
  }

  /**
   * The result where the build side has no row, if Spark gets it without evaluating the other
   * side's keys; otherwise null. Spark does read that side, and so meets its errors.
   */
  @Nullable BatchIterator withEmpty(Side build, BatchIterator withoutKeys) {
    if (kind == JoinKind.ANTI && build == Side.RIGHT) {
      return withoutKeys;
    }
    return kind == JoinKind.INNER || kind == JoinKind.SEMI ? Batches.discard(withoutKeys) : null;
  }

  /** The output for rows of both sides. It is also the condition's input. */
  Batch pairs(Batch leftRows, Batch rightRows) {
    Batch both = leftRows.columns(0, left.width()).concat(rightRows.columns(0, right.width()));
    return numbered == null ? both : both.concat(lastColumn(numbered.pick(leftRows, rightRows)));
  }

  /** The output for left rows alone, with the flags of an existence join if there are some. */
  Batch leftAlone(Batch leftRows, Vector... flags) {
    Batch output = leftRows.columns(0, left.width()).concat(new Batch(leftRows.size(), flags));
    return numbered == null ? output : output.concat(lastColumn(leftRows));
  }

  /** The output for at most {@link Batch#MAX_ROWS} rows of one side that have no match. */
  Batch withNulls(Side side, Batch rows) {
    Batch nulls =
        new Batch(
            rows.size(),
            types(side.other()).stream()
                .map(type -> DictionaryVector.nulls(type, rows.size()))
                .toArray(Vector[]::new));
    return side == Side.LEFT ? pairs(rows, nulls) : pairs(nulls, rows);
  }

  private static Batch lastColumn(Batch rows) {
    return rows.columns(rows.width() - 1, rows.width());
  }
}
