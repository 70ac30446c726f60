package dev.kindling.source.parquet;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.vector.LazyVector;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.Vector;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Some rows of one page, which are decoded only if they are read, and only those selected. */
final class PageVector extends LazyVector {
  /** Gives the column of the current batch when Kindling cannot decode it, or throws. */
  @FunctionalInterface
  interface Recovery {
    Vector recover(int column, Exception cause);
  }

  private final ColumnReader reader;
  private final long row;
  private final int column;
  private final Recovery recovery;
  private ColumnReader.@Nullable Located located;

  /** Once it is set, the reader's cursors cannot be trusted. */
  private @Nullable Exception damage;

  PageVector(ColumnReader reader, long row, int rows, int column, Recovery recovery) {
    super(reader.type(), rows);
    this.reader = reader;
    this.row = row;
    this.column = column;
    this.recovery = recovery;
  }

  @Override
  protected Vector decode() {
    if (damage == null) {
      try {
        ColumnReader.Located at = locate();
        return at.values().decode(at.first(), at.rows());
      } catch (IOException | RuntimeException e) {
        damage = e;
      }
    }
    return recovery.recover(column, damage);
  }

  @Override
  public long @Nullable [] validity() {
    if (isUntouched()) {
      try {
        return locate().rows().bits();
      } catch (IOException | RuntimeException e) {
        damage = e;
      }
    }
    return load().validity();
  }

  @Override
  public Vector gather(Selection selection) {
    if (isUntouched()) {
      try {
        ColumnReader.Located at = locate();
        Vector selected = at.values().gather(at.first(), at.rows(), selection);
        if (selected != null) {
          return selected;
        }
      } catch (IOException | RuntimeException e) {
        damage = e;
      }
    }
    return load().gather(selection);
  }

  @Override
  public boolean read(int from, int rows, Column into) {
    if (isUntouched()) {
      try {
        ColumnReader.Located at = locate();
        long[] valid = at.rows().bits();
        if (into.lane() != type().lane()
            || (valid == null && at.values().read(at.first() + from, rows, into))) {
          Bits.copy(valid, from, rows, into.valid());
          return true;
        }
      } catch (IOException | RuntimeException e) {
        damage = e;
      }
    }
    return load().read(from, rows, into);
  }

  /** Neither decoded whole, nor found damaged. */
  private boolean isUntouched() {
    return !isLoaded() && damage == null;
  }

  private ColumnReader.Located locate() throws IOException {
    if (located == null) {
      located = reader.locate(row, size());
    }
    return located;
  }
}
