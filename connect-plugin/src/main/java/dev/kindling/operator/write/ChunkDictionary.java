package dev.kindling.operator.write;

import dev.kindling.kernels.hash.KeyTable;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.bytes.BytesUtils;

/** The dictionary of a column chunk, and the ids of its unfinished page. */
final class ChunkDictionary {
  private final StoredType type;
  private final KeyTable entries;
  private long entryBytes;
  private int[] batchIds = {};
  private int[] pageIds = {};
  private int count;

  /** For each string, 1 if the page has it. */
  private byte[] inPage = {};

  ChunkDictionary(StoredType type) {
    this.type = type;
    entries = new KeyTable(List.of(type.valueType()), true);
  }

  int size() {
    return entries.size();
  }

  /** The size of all entries in the plain encoding. */
  long bytes() {
    return entryBytes;
  }

  /**
   * Appends values, none of them null, to the page. It returns them without the strings that the
   * page has already, which cannot change its statistics.
   */
  Vector append(Vector values) {
    int rows = values.size();
    if (batchIds.length < rows) {
      batchIds = new int[rows];
    }
    int known = size();
    entries.insert(new Batch(rows, values), batchIds);
    if (size() > known) {
      entryBytes += PlainEncoder.size(type, entries(known, size() - known), 0, size() - known);
    }
    if (pageIds.length < count + rows) {
      pageIds = Arrays.copyOf(pageIds, Math.max(count + rows, count + count / 2));
    }
    System.arraycopy(batchIds, 0, pageIds, count, rows);
    count += rows;
    return type.valueType() == ValueType.BYTES ? values.gather(newInPage(rows)) : values;
  }

  private Selection newInPage(int rows) {
    if (inPage.length < size()) {
      inPage = Arrays.copyOf(inPage, 2 * size());
    }
    int[] found = new int[rows];
    int next = 0;
    for (int row = 0; row < rows; row++) {
      found[next] = row;
      next += 1 - inPage[batchIds[row]];
      inPage[batchIds[row]] = 1;
    }
    return new Selection(found, next);
  }

  /** Appends the page's ids, behind their width. */
  void encodeIds(PageBuffer out) {
    int width = BytesUtils.getWidthFromMaxInt(Math.max(0, size() - 1));
    out.append(width);
    HybridEncoder.encode(pageIds, count, width, out);
  }

  /** The values that the page's ids stand for. */
  Vector pageValues() {
    return entries(0, size()).gather(new Selection(pageIds, count));
  }

  Vector entries(int from, int rows) {
    return entries.keys(from, rows).column(0);
  }

  void startPage() {
    count = 0;
    Arrays.fill(inPage, (byte) 0);
  }
}
