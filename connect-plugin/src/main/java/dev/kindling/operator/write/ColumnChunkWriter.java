package dev.kindling.operator.write;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.SizeStatistics;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.statistics.geospatial.GeospatialStatistics;
import org.apache.parquet.io.ParquetEncodingException;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;
import org.jspecify.annotations.Nullable;

/**
 * Encodes one flat column of a row group, in version 1 pages. It chooses encodings by
 * parquet-java's rules: a dictionary, unless that does not shrink the first page, and until it
 * outgrows its size.
 */
@SuppressWarnings("deprecation") // Version 1 pages name two encodings that version 2 has dropped.
final class ColumnChunkWriter implements ColumnsWriter {
  /** A smaller page size is taken as this, so that a page holds more than a few numbers. */
  private static final int MIN_PAGE_BYTES = 512;

  private final int position;
  private final StoredType type;
  private final PageWriter pages;
  private final int maxPageRows;
  private final int maxPageBytes;
  private final int maxDictionaryBytes;

  private final DefinitionLevels levels = new DefinitionLevels();
  private final PageBuffer values = new PageBuffer();
  private Statistics<?> statistics;

  /** Of the unfinished page's values, whichever encoding they have. */
  private long plainBytes;

  /** Null while values are written plain. */
  private @Nullable ChunkDictionary dictionary;

  /** How many of the dictionary's entries the finished pages use. */
  private int usedEntries;

  ColumnChunkWriter(int position, StoredType type, ParquetProperties options, PageWriter pages) {
    this.position = position;
    this.type = type;
    this.pages = pages;
    maxPageRows = Math.min(options.getPageRowCountLimit(), options.getPageValueCountThreshold());
    maxPageBytes = Math.max(MIN_PAGE_BYTES, options.getPageSizeThreshold());
    maxDictionaryBytes = options.getDictionaryPageSizeThreshold();
    statistics = Statistics.createStats(type.parquet());
    if (options.isEnableDictionary()
        && type.physical() != PrimitiveTypeName.BOOLEAN
        && type.physical() != PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY) {
      dictionary = new ChunkDictionary(type);
    }
  }

  @Override
  public void write(Batch batch) throws IOException {
    Vector column = batch.column(position).load();
    for (int from = 0; from < batch.size(); ) {
      int rows = Math.min(batch.size() - from, maxPageRows - levels.rows());
      while (rows > 1 && plainBytes + PlainEncoder.size(type, column, from, rows) > maxPageBytes) {
        rows /= 2;
      }
      append(column.slice(from, rows).load());
      from += rows;
      if (levels.rows() == maxPageRows || plainBytes >= maxPageBytes - maxPageBytes / 10) {
        endPage();
      }
    }
  }

  private void append(Vector column) throws IOException {
    Vector present = levels.append(column);
    if (present.size() == 0) {
      return;
    }
    Vector stored = type.convert(present);
    plainBytes += PlainEncoder.size(type, stored, 0, stored.size());
    Vector candidates = stored;
    if (dictionary == null) {
      PlainEncoder.encode(type, stored, values);
    } else {
      candidates = dictionary.append(stored);
      if (dictionary.bytes() > maxDictionaryBytes) {
        fallBack(dictionary);
      }
    }
    if (candidates.size() > 0) {
      PageBounds.update(type, candidates, statistics);
    }
  }

  /** Writes the unfinished page, and all after it, in the plain encoding. */
  private void fallBack(ChunkDictionary given) throws IOException {
    writeDictionary(given);
    values.clear();
    if (plainBytes > 0) {
      PlainEncoder.encode(type, given.pageValues(), values);
    }
    dictionary = null;
  }

  private void writeDictionary(ChunkDictionary given) throws IOException {
    if (usedEntries > 0) {
      PageBuffer entries = new PageBuffer();
      PlainEncoder.encode(type, given.entries(0, usedEntries), entries);
      pages.writeDictionaryPage(
          new DictionaryPage(entries.bytes(), usedEntries, Encoding.PLAIN_DICTIONARY));
    }
  }

  private void endPage() throws IOException {
    if (dictionary != null) {
      dictionary.encodeIds(values);
      if (usedEntries == 0 && values.size() + dictionary.bytes() >= plainBytes) {
        fallBack(dictionary);
      } else {
        usedEntries = dictionary.size();
        dictionary.startPage();
      }
    } else if (type.physical() == PrimitiveTypeName.BOOLEAN) {
      PlainEncoder.packBooleans(values);
    }
    boolean required = type.parquet().isRepetition(Repetition.REQUIRED);
    if (required && levels.nulls() > 0) {
      throw new ParquetEncodingException("a null in the required column " + type.parquet());
    }
    statistics.incrementNumNulls(levels.nulls());
    pages.writePage(
        required ? values.bytes() : BytesInput.concat(levels.encode(), values.bytes()),
        levels.rows(),
        levels.rows(),
        statistics,
        sizeStatistics(),
        GeospatialStatistics.noopBuilder().build(),
        Encoding.BIT_PACKED,
        required ? Encoding.BIT_PACKED : Encoding.RLE,
        dictionary == null ? Encoding.PLAIN : Encoding.PLAIN_DICTIONARY);
    levels.clear();
    values.clear();
    plainBytes = 0;
    statistics = Statistics.createStats(type.parquet());
  }

  /** The strings' bytes without their lengths. A flat column has no histograms of levels. */
  private SizeStatistics sizeStatistics() {
    long strings =
        type.physical() == PrimitiveTypeName.BINARY
            ? plainBytes - 4L * (levels.rows() - levels.nulls())
            : 0;
    return new SizeStatistics(type.parquet(), strings, new ArrayList<>(), new ArrayList<>());
  }

  @Override
  public long bufferedBytes() {
    return pages.getMemSize() + plainBytes;
  }

  @Override
  public void finish() throws IOException {
    if (levels.rows() > 0) {
      endPage();
    }
    if (dictionary != null) {
      writeDictionary(dictionary);
    }
  }
}
