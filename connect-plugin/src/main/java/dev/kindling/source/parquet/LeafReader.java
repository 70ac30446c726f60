package dev.kindling.source.parquet;

import static java.util.Objects.requireNonNull;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.kernels.vector.VectorBuilder;
import java.io.IOException;
import java.util.Arrays;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.PageReadStore;
import org.jspecify.annotations.Nullable;

/**
 * Reads one leaf of a nested column. Only its levels say where a row ends, which may be in a later
 * page, so it does not move until it is read, and then catches up.
 */
final class LeafReader {
  private static final int WINDOW = Batch.MAX_ROWS;

  /** Two levels, and a slot in a vector and in the nested value. */
  private static final int BYTES_PER_ENTRY = 24;

  /** Where all rows have a dictionary's longest entry, a batch may be so many times too large. */
  private static final int OUTLIER = 16;

  private final Field.Leaf leaf;
  private final boolean repeats;
  private final Pages pages;

  /** The page's next levels. Those from {@link #at} up to {@link #end} are yet to be taken. */
  private final int[] repetitions = new int[WINDOW];

  private final int[] definitions = new int[WINDOW];
  private int at;
  private int end;

  private Pages.@Nullable Open page;

  /** The page's entries after the window. */
  private int leftInPage;

  /** The index in the page of the first value that is neither decoded nor skipped. */
  private int nextValue;

  /** Whether the page's last entry is known to end a row. */
  private boolean pageEndsRow;

  /** The number of the row group's rows that have been started. */
  private long nextRow;

  /** The first row of the batch that has been read, and what it has. */
  private long batchRow;

  private final Levels levels = new Levels();
  private @Nullable Vector values;

  LeafReader(Field.Leaf leaf, Codecs codecs) {
    this.leaf = leaf;
    repeats = leaf.depth().repetition() > 0;
    pages = new Pages(leaf, codecs);
  }

  void startGroup(@Nullable PageReadStore group) {
    pages.startGroup(group);
    page = null;
    values = null;
    at = 0;
    end = 0;
    leftInPage = 0;
    nextRow = 0;
  }

  /** About the heap that a row of this row group takes, once it is decoded and assembled. */
  double bytesPerRow() throws IOException {
    int longest = 0;
    if (leaf.type() == ValueType.BYTES && pages.dictionary() instanceof BytesVector entries) {
      longest = Arrays.stream(entries.lengths(), 0, entries.size()).max().orElse(0);
    }
    ChunkSummary chunks = leaf.chunks();
    return chunks.bytesPerRow()
        + chunks.valuesPerRow() * (BYTES_PER_ENTRY + (double) longest / OUTLIER);
  }

  /** The levels of a batch, which is the one last read or a later one. */
  Levels levels(long row, int rows) throws IOException {
    values(row, rows);
    return levels;
  }

  /** A value or a null for each of the leaf's slots in a batch. */
  Vector values(long row, int rows) throws IOException {
    if (values == null || batchRow != row) {
      values = null;
      skipTo(row);
      values = read(row + rows);
      batchRow = row;
    }
    return values;
  }

  /** Leaves the window at the row's first entry. */
  private void skipTo(long row) throws IOException {
    do {
      Declined.unless(fillWindow() || openPage(row));
      int from = at;
      advance(row);
      for (int i = from; i < at; i++) {
        nextValue += Levels.atLeast(definitions[i], leaf.depth().present());
      }
    } while (at == end);
    Declined.unless(nextRow == row);
  }

  /** Reads up to a row. Values are copied only if they are not all in one page. */
  private Vector read(long endRow) throws IOException {
    levels.clear();
    VectorBuilder joined = null;
    while (true) {
      int first = levels.size();
      while (fillWindow()) {
        int from = at;
        advance(endRow);
        levels.append(repetitions, definitions, from, at - from);
        if (at < end) {
          break;
        }
      }
      Validity slots = levels.slots(leaf.depth(), first);
      Vector piece = requireNonNull(page).values().decode(nextValue, slots);
      nextValue += slots.values();
      boolean done = at < end || (pageEndsRow && nextRow == endRow);
      if (done && joined == null) {
        return piece;
      }
      joined = joined == null ? new VectorBuilder(leaf.type()) : joined;
      joined.append(piece);
      if (done || !openPage(nextRow)) {
        Declined.unless(nextRow == endRow);
        return joined.build();
      }
    }
  }

  /** Takes entries up to the start of a row, or to the window's end. */
  private void advance(long row) {
    int rows = Math.clamp(row - nextRow, 0, WINDOW);
    int started = 0;
    int i = at;
    if (repeats) {
      for (; i < end; i++) {
        int next = started + Levels.atLeast(0, repetitions[i]);
        if (next > rows) {
          break;
        }
        started = next;
      }
    } else {
      started = Math.min(rows, end - at);
      i += started;
    }
    at = i;
    nextRow += started;
  }

  /** Returns false if the page has no entry left. */
  private boolean fillWindow() {
    if (at == end && leftInPage > 0) {
      Pages.Open open = requireNonNull(page);
      at = 0;
      end = Math.min(leftInPage, WINDOW);
      leftInPage -= end;
      readLevels(open.repetition(), repetitions);
      readLevels(open.definition(), definitions);
    }
    return at < end;
  }

  private void readLevels(@Nullable Runs runs, int[] window) {
    if (runs != null) {
      runs.readInts(window, 0, end);
    }
  }

  /**
   * Opens the next page, but passes over those that are known to end before a row. Returns false
   * after the row group's last page.
   */
  private boolean openPage(long row) throws IOException {
    for (Codecs.StoredPage stored = pages.next(); stored != null; stored = pages.next()) {
      DataPage header = stored.header();
      int entries = header.getValueCount();
      // A page index is read only if it prunes, and then pages may be left out. The count of rows
      // in a second version's header is of no use: some writers split rows all the same.
      long firstRow = header.getFirstRowIndex().orElse(nextRow);
      int rows = header.getIndexRowCount().orElse(repeats ? -1 : entries);
      Declined.unless(entries >= 0 && firstRow >= nextRow && firstRow <= row);
      if (entries == 0) {
        continue; // pyarrow writes such pages.
      }
      pageEndsRow = rows >= 0;
      if (pageEndsRow && firstRow + rows <= row) {
        nextRow = firstRow + rows;
        continue;
      }
      nextRow = firstRow;
      page = pages.open(stored);
      leftInPage = entries;
      nextValue = 0;
      fillWindow();
      Declined.unless(repetitions[0] == 0 || (!pageEndsRow && firstRow > 0));
      return true;
    }
    return false;
  }
}
