package dev.kindling.source.text;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.univocity.parsers.common.AbstractParser;
import com.univocity.parsers.csv.CsvParserSettings;
import dev.kindling.bridge.RowReader;
import dev.kindling.kernels.text.ByteScanner;
import dev.kindling.source.text.CsvTokenizer.LineBreak;
import dev.kindling.source.text.RecordParser.Result;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.charset.Charset;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.csv.CSVHeaderChecker;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/**
 * A CSV file whose quoted fields may hold line breaks. Only Spark's parser knows where an unusual
 * record ends, so from the first one on it reads the rest of the file.
 */
final class MultiLineRecords implements RecordSource {
  /** So many bytes are kept ahead. A longer record may be cut off, which makes it unusual. */
  private static final int AHEAD = 1 << 17;

  /** univocity takes the first line break in its first read for the file's kind of line break. */
  private static final int FIRST_READ = 4096;

  private final CsvScan csv;
  private final PartitionedFile file;
  private final InputStream stream;
  private final byte[] data = new byte[4 * AHEAD];
  private int position;
  private int limit;
  private boolean drained;

  /** {@link LineBreak#NONE} for as long as it is not known. */
  private LineBreak lineBreak = LineBreak.NONE;

  private boolean beforeHeader;
  private @Nullable CsvRecordParser parser;
  private @Nullable Iterator<InternalRow> spark;
  private long ordinary;
  private long unusual;

  MultiLineRecords(CsvScan csv, PartitionedFile file, InputStream stream) {
    this.csv = csv;
    this.file = file;
    this.stream = stream;
    beforeHeader = csv.options().headerFlag();
  }

  @Override
  public boolean advance(RowReader rows) throws IOException {
    if (spark != null) {
      if (!spark.hasNext()) {
        return false;
      }
      unusual++;
      rows.append(spark.next());
    } else if (parser == null) {
      start();
    } else {
      boolean ready = readAhead();
      if (ready && position == limit) {
        return false;
      }
      int next = ready ? record(parser, rows) : CsvTokenizer.UNUSUAL;
      if (next == CsvTokenizer.UNUSUAL) {
        handOver();
      } else {
        position = next;
      }
    }
    return true;
  }

  @Override
  public void close() throws IOException {
    TextReads.add(ordinary, unusual);
    stream.close();
  }

  private void start() throws IOException {
    limit = Math.max(0, stream.read(data, 0, FIRST_READ));
    int first = lineEnd(0);
    if (first + 1 < limit && data[first + (data[first] == '\r' ? 1 : 0)] == '\n') {
      lineBreak = data[first] == '\r' ? LineBreak.CRLF : LineBreak.LF;
      parser = new CsvRecordParser(csv, lineBreak);
      if (csv.options().charset().equals("UTF-8")) {
        position = CsvRecordParser.byteOrderMark(data, 0, limit);
      }
    } else {
      handOver();
    }
  }

  /** Reads a record, the header, a comment or an empty line, and returns the index after it. */
  private int record(CsvRecordParser records, RowReader rows) {
    CsvTokenizer tokenizer = records.tokenizer();
    if (records.startsComment(data[position])) {
      return tokenizer.recordEnd(data, lineEnd(position), limit);
    }
    if (data[position] >= 0 && data[position] <= ' ') {
      // Spark's options decide whether a line of blanks is a record.
      int end = lineEnd(position);
      if (records.ignores(data, position, end)) {
        return end == position ? tokenizer.recordEnd(data, end, limit) : CsvTokenizer.UNUSUAL;
      }
    }
    if (beforeHeader) {
      return header(tokenizer);
    }
    Result result = records.parse(data, position, limit);
    if (result == Result.UNUSUAL) {
      return CsvTokenizer.UNUSUAL;
    }
    ordinary++;
    if (result == Result.ROW) {
      rows.append(records.row());
    }
    return records.recordEnd();
  }

  private int header(CsvTokenizer tokenizer) {
    int next = tokenizer.split(data, position, limit);
    int end = lineEnd(position);
    if (next == CsvTokenizer.UNUSUAL
        || next != tokenizer.recordEnd(data, end, limit)
        || CsvRecordParser.byteOrderMark(data, position, limit) > 0) {
      return CsvTokenizer.UNUSUAL;
    }
    Charset charset = Charset.forName(csv.options().charset());
    csv.headerChecker(file)
        .checkHeaderColumnNames(new String(data, position, end - position, charset));
    beforeHeader = false;
    return next;
  }

  private int lineEnd(int from) {
    return ByteScanner.find(data, from, limit, (byte) '\n', (byte) '\r', (byte) 0);
  }

  /** Returns false if that would lose the file's start, which {@link #handOver} still needs. */
  private boolean readAhead() throws IOException {
    if (limit - position >= AHEAD || drained) {
      return true;
    }
    if (limit == data.length) {
      if (ordinary == 0) {
        return false;
      }
      System.arraycopy(data, position, data, 0, limit - position);
      limit -= position;
      position = 0;
    }
    limit += stream.readNBytes(data, limit, data.length - limit);
    drained = limit < data.length;
    return true;
  }

  /**
   * Gives Spark the whole file if no record has been read. Otherwise a made-up header goes before
   * the rest: univocity learns the kind of line break from it, and is past its first record.
   */
  private void handOver() throws IOException {
    PushbackInputStream rest = new PushbackInputStream(stream, limit + AHEAD);
    if (ordinary == 0) {
      rest.unread(data, 0, limit);
      spark = csv.parseStream(rest, csv.headerChecker(file));
      return;
    }
    rest.unread(data, position, limit - position);
    rest.unread((lineBreak == LineBreak.LF ? "header\n" : "header\r\n").getBytes(US_ASCII));
    spark =
        csv.parseStream(
            rest,
            new CSVHeaderChecker(csv.stored(), csv.options(), "", false) {
              @Override
              public void checkHeaderColumnNames(AbstractParser<CsvParserSettings> tokenizer) {
                var _ = tokenizer.parseNext();
              }
            });
  }
}
