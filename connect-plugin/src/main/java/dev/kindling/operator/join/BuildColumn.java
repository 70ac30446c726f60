package dev.kindling.operator.join;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.hash.JoinTable;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.LazyVector;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.Vector;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of a table's column, gathered when they are read. Strings stay ids into the table, so
 * that an operator above can do its work once for each build row.
 */
final class BuildColumn extends LazyVector {
  private final Vector column;
  private final Selection rows;

  /** The rows that had a match, or null if all did. The others are null. */
  private final long @Nullable [] matched;

  private BuildColumn(Vector column, Selection rows, long @Nullable [] matched) {
    super(column.type(), rows.count());
    this.column = column;
    this.rows = rows;
    this.matched = matched;
  }

  /** A row that had no match must still name some row of the table. */
  static Batch select(JoinTable table, Selection rows, long @Nullable [] matched) {
    Vector[] columns = new Vector[table.rows().width()];
    for (int i = 0; i < columns.length; i++) {
      Vector column = table.rows().column(i);
      columns[i] =
          matched == null && !(column instanceof BytesVector)
              ? column.select(rows)
              : new BuildColumn(column, rows, matched);
    }
    return new Batch(rows.count(), columns);
  }

  @Override
  protected Vector decode() {
    if (column instanceof BytesVector) {
      return new DictionaryVector(
          column, size(), rows.rows(), whereMatched(rows.gatherBits(column.validity())));
    }
    Vector gathered = column.gather(rows);
    long[] valid = whereMatched(gathered.validity());
    if (gathered instanceof DictionaryVector ids) {
      return new DictionaryVector(ids.entries(), size(), ids.ids(), valid);
    }
    FlatVector flat = gathered.flat();
    return new FlatVector(type(), size(), flat.values(), flat.high(), valid);
  }

  @Override
  public Vector gather(Selection selection) {
    if (isLoaded()) {
      return load().gather(selection);
    }
    Selection fewer = new Selection(selection.gather(rows.rows()), selection.count());
    return new BuildColumn(column, fewer, selection.gatherBits(matched)).load();
  }

  /** It may change the bitmap that it is given. */
  private long @Nullable [] whereMatched(long @Nullable [] valid) {
    if (valid == null || matched == null) {
      return valid == null ? matched : valid;
    }
    for (int word = 0; word < Bits.words(size()); word++) {
      valid[word] &= matched[word];
    }
    return valid;
  }
}
