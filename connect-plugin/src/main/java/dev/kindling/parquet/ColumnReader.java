package dev.kindling.parquet;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.jspecify.annotations.Nullable;

/** Walks the pages of one column chunk, and feeds the wanted rows to a decoder. */
final class ColumnReader {
  private final PageReader pages;
  private final boolean optional;
  private final RowRanges wanted;
  private final Decoder decoder;
  private @Nullable Runs levels;
  private int range;

  /** The page's next row, and the row after its last, counted in the row group. */
  private long row;

  private long pageEnd;

  ColumnReader(PageReader pages, boolean optional, RowRanges wanted, Decoder decoder)
      throws IOException {
    this.pages = pages;
    this.optional = optional;
    this.wanted = wanted;
    this.decoder = decoder;
    DictionaryPage dictionary = pages.readDictionaryPage();
    if (dictionary == null) {
      decoder.startChunk(null, 0);
    } else {
      Declined.unless(isPlain(dictionary.getEncoding()));
      decoder.startChunk(Bytes.of(dictionary.getBytes()), dictionary.getDictionarySize());
    }
  }

  ColumnVector read(int rows) throws IOException {
    Validity validity = decoder.validity();
    validity.clear();
    decoder.startBatch();
    while (validity.rows() < rows) {
      int room = rows - validity.rows();
      if (row == pageEnd) {
        nextPage();
      } else if (row >= wanted.end(range)) {
        range++;
      } else if (pageEnd <= wanted.start(range)) {
        row = pageEnd;
      } else if (row < wanted.start(range)) {
        int count = (int) Math.min(room, wanted.start(range) - row);
        decoder.skip(append(new Validity(count), count));
      } else {
        int count = (int) Math.min(room, Math.min(pageEnd, wanted.end(range)) - row);
        decoder.read(append(validity, count));
      }
    }
    return decoder.finishBatch();
  }

  /** Moves on by so many rows, and returns how many values they have. */
  private int append(Validity validity, int count) {
    row += count;
    return optional ? validity.append(requireNonNull(levels), count) : validity.append(count);
  }

  private void nextPage() throws IOException {
    DataPage page = pages.readPage();
    switch (page) {
      case DataPageV1 first -> {
        Bytes bytes = Bytes.of(first.getBytes());
        if (optional) {
          if (first.getDlEncoding() != Encoding.RLE) {
            throw new Declined(Reason.ENCODING);
          }
          levels = Runs.ofBits(bytes.readSection());
        }
        decoder.startPage(first.getValueEncoding(), bytes);
      }
      case DataPageV2 second -> {
        levels = optional ? Runs.ofBits(Bytes.of(second.getDefinitionLevels())) : null;
        decoder.startPage(second.getDataEncoding(), Bytes.of(second.getData()));
      }
      case null, default -> throw new Declined(Reason.ERROR);
    }
    int count = page.getValueCount();
    row = page.getFirstRowIndex().orElse(pageEnd);
    Declined.unless(count >= 0 && row >= pageEnd && page.getIndexRowCount().orElse(count) == count);
    pageEnd = row + count;
  }

  @SuppressWarnings("deprecation")
  private static boolean isPlain(Encoding dictionary) {
    return dictionary == Encoding.PLAIN || dictionary == Encoding.PLAIN_DICTIONARY;
  }
}
