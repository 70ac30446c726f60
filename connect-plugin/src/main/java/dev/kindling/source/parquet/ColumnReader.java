package dev.kindling.source.parquet;

import static java.util.Objects.requireNonNull;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.Vector;
import java.io.IOException;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.jspecify.annotations.Nullable;

/**
 * Walks the pages of one column. A page is decompressed when a row of it is first read, and a
 * dictionary with its chunk's first such page. Rows are counted in their row group.
 */
final class ColumnReader {
  private final Decoder decoder;
  private final boolean optional;
  private final Codecs codecs;
  private byte[] buffer = {};

  private @Nullable PageReader pages;
  private boolean dictionaryRead;
  private @Nullable Vector dictionary;

  private Codecs.@Nullable StoredPage page;
  private long pageEnd;

  /** Null until the page is opened. */
  private @Nullable PageValues values;

  private @Nullable Runs levels;

  /** The row that the levels are at, and the number of the page's values before it. */
  private long levelRow;

  private int valuesBefore;

  /** Where some rows are in their page: the index of their first value, and which rows have one. */
  record Located(PageValues values, int first, Validity rows) {}

  ColumnReader(Decoder decoder, boolean optional, Codecs codecs) {
    this.decoder = decoder;
    this.optional = optional;
    this.codecs = codecs;
  }

  Decoder decoder() {
    return decoder;
  }

  /** Turns to a column chunk; or with null, only lets go of the last one. */
  void startChunk(@Nullable PageReader chunk) {
    pages = chunk;
    dictionaryRead = false;
    dictionary = null;
    page = null;
    pageEnd = 0;
    values = null;
    levels = null;
  }

  /** Moves on to the page that holds a row, and returns how many rows it has from there on. */
  long seek(long row) {
    while (pageEnd <= row) {
      page = codecs.nextPage(requireNonNull(pages));
      DataPage header = page.header();
      int count = header.getValueCount();
      levelRow = header.getFirstRowIndex().orElse(pageEnd);
      Declined.unless(
          count >= 0
              && levelRow >= pageEnd
              && levelRow <= row
              && header.getIndexRowCount().orElse(count) == count);
      pageEnd = levelRow + count;
      values = null;
      valuesBefore = 0;
    }
    return pageEnd - row;
  }

  /** For rows of the current page, after any that were located before. */
  Located locate(long row, int count) throws IOException {
    Declined.unless(row >= levelRow && row + count <= pageEnd);
    if (values == null) {
      values = open(requireNonNull(page), (int) Math.min(Batch.MAX_ROWS, pageEnd - row));
    }
    int skipped = (int) (row - levelRow);
    long[] bits = null;
    if (levels != null) {
      skipped = levels.skipBits(skipped);
      bits = new long[Bits.words(count)];
      levels.readBits(bits, 0, count);
    }
    Located located = new Located(values, valuesBefore + skipped, new Validity(bits, count));
    levelRow = row + count;
    valuesBefore = located.first() + located.rows().values();
    return located;
  }

  private PageValues open(Codecs.StoredPage stored, int capacity) throws IOException {
    if (!dictionaryRead) {
      dictionary = readDictionary(requireNonNull(pages).readDictionaryPage());
      dictionaryRead = true;
    }
    Bytes body;
    Encoding encoding;
    switch (stored.header()) {
      case DataPageV1 first -> {
        if (optional && first.getDlEncoding() != Encoding.RLE) {
          throw new Declined(Reason.ENCODING);
        }
        body = body(stored, first.getBytes());
        levels = optional ? Runs.ofBits(body.readSection()) : null;
        encoding = first.getValueEncoding();
      }
      case DataPageV2 second -> {
        body = body(stored, second.getData());
        levels = optional ? Runs.ofBits(Bytes.of(second.getDefinitionLevels())) : null;
        encoding = second.getDataEncoding();
      }
      default -> throw new Declined(Reason.ERROR);
    }
    if (!encoding.usesDictionary()) {
      return decoder.page(encoding, body, capacity);
    }
    if (dictionary == null) {
      throw new Declined(Reason.ERROR);
    }
    return new DictionaryIds(dictionary, body, capacity);
  }

  private Bytes body(Codecs.StoredPage stored, BytesInput uncompressed) throws IOException {
    Codecs.Compressed compressed = stored.body();
    if (compressed == null) {
      return Bytes.of(uncompressed);
    }
    int room = Codecs.room(compressed);
    if (buffer.length < room) {
      buffer = new byte[room];
    }
    return Bytes.of(codecs.decompress(compressed, buffer));
  }

  @SuppressWarnings("deprecation")
  private @Nullable Vector readDictionary(@Nullable DictionaryPage stored) throws IOException {
    if (stored == null) {
      return null;
    }
    Declined.unless(
        stored.getEncoding() == Encoding.PLAIN
            || stored.getEncoding() == Encoding.PLAIN_DICTIONARY);
    Bytes bytes = Bytes.of(stored.getBytes());
    int count = stored.getDictionarySize();
    Declined.unless(count >= 0 && count <= bytes.remaining());
    return decoder.dictionary(bytes, count);
  }
}
