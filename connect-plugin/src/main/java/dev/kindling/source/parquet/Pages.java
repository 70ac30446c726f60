package dev.kindling.source.parquet;

import static java.util.Objects.requireNonNull;

import dev.kindling.kernels.vector.Vector;
import java.io.IOException;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.jspecify.annotations.Nullable;

/** The pages of one stored column. Nothing is decompressed until it is opened. */
final class Pages {
  private final Field.Leaf column;
  private final Codecs codecs;
  private byte[] buffer = {};

  private @Nullable PageReader chunk;
  private boolean dictionaryRead;
  private @Nullable Vector dictionary;

  /** The parts of a page, until the next is opened. Levels that can only be 0 are null. */
  record Open(@Nullable Runs repetition, @Nullable Runs definition, PageValues values) {}

  Pages(Field.Leaf column, Codecs codecs) {
    this.column = column;
    this.codecs = codecs;
  }

  /** Turns to a row group; or with null, only lets go of the last one. */
  void startGroup(@Nullable PageReadStore group) {
    chunk = group == null ? null : group.getPageReader(column.descriptor());
    dictionaryRead = false;
    dictionary = null;
  }

  /** Null after the row group's last page. */
  Codecs.@Nullable StoredPage next() {
    return codecs.nextPage(requireNonNull(chunk));
  }

  @Nullable Vector dictionary() throws IOException {
    if (!dictionaryRead) {
      dictionary = decode(requireNonNull(chunk).readDictionaryPage());
      dictionaryRead = true;
    }
    return dictionary;
  }

  Open open(Codecs.StoredPage stored) throws IOException {
    Vector entries = dictionary();
    int repetitions = column.descriptor().getMaxRepetitionLevel();
    int definitions = column.descriptor().getMaxDefinitionLevel();
    return switch (stored.header()) {
      case DataPageV1 first -> {
        Bytes body = body(stored, first.getBytes());
        yield new Open(
            levels(body, first.getRlEncoding(), repetitions),
            levels(body, first.getDlEncoding(), definitions),
            values(first.getValueEncoding(), body, entries));
      }
      case DataPageV2 second ->
          new Open(
              levels(second.getRepetitionLevels(), repetitions),
              levels(second.getDefinitionLevels(), definitions),
              values(second.getDataEncoding(), body(stored, second.getData()), entries));
      default -> throw new Declined(Reason.ERROR);
    };
  }

  private static @Nullable Runs levels(Bytes body, Encoding encoding, int highest) {
    if (highest > 0 && encoding != Encoding.RLE) {
      throw new Declined(Reason.ENCODING);
    }
    return highest == 0 ? null : Runs.ofLevels(body.readSection(), highest);
  }

  private static @Nullable Runs levels(BytesInput stored, int highest) throws IOException {
    return highest == 0 ? null : Runs.ofLevels(Bytes.of(stored), highest);
  }

  private PageValues values(Encoding encoding, Bytes body, @Nullable Vector entries) {
    if (encoding.usesDictionary()) {
      return new DictionaryIds(requireNonNull(entries), body);
    }
    // Any bytes are sound in this encoding, so only the footer can show that a header is damaged.
    Declined.unless(encoding != Encoding.BYTE_STREAM_SPLIT || column.chunks().hasByteStreams());
    return column.decoder().page(encoding, body);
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
  private @Nullable Vector decode(@Nullable DictionaryPage stored) throws IOException {
    if (stored == null) {
      return null;
    }
    Declined.unless(
        stored.getEncoding() == Encoding.PLAIN
            || stored.getEncoding() == Encoding.PLAIN_DICTIONARY);
    Bytes bytes = Bytes.of(stored.getBytes());
    int count = stored.getDictionarySize();
    Declined.unless(count >= 0 && count <= bytes.remaining());
    return column.decoder().dictionary(bytes, count);
  }
}
