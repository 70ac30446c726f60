package dev.kindling.source.text;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindling.kernels.text.ByteScanner;
import dev.kindling.kernels.text.Parse;
import dev.kindling.source.text.CsvTokenizer.LineBreak;
import java.nio.charset.Charset;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.csv.CSVOptions;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Converts the required fields of a CSV record. A value in a form that {@link ScalarParser} does
 * not know goes to Spark's converter alone; if that refuses it, the record is unusual.
 */
final class CsvRecordParser implements RecordParser {
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  private final CsvColumn[] columns;
  private final CsvTokenizer tokenizer;
  private final PushedFilters filters;
  private final UnsafeBuffer buffer;
  private final int width;
  private final int storedFields;
  private final boolean prunes;
  private final boolean onlyCounts;
  private final byte[] nullValue;
  private final Charset charset;
  private final boolean isUtf8;

  /** The byte that starts a comment; or if none does, a value that no byte has. */
  private final int comment;

  private byte[] unescaped = {};
  private int recordEnd;

  CsvRecordParser(CsvScan csv, LineBreak lineBreak) {
    CSVOptions options = csv.options();
    columns = csv.columns();
    width = csv.scan().required().size();
    storedFields = csv.stored().size();
    prunes = csv.mayPrune() && columns.length < storedFields;
    onlyCounts = csv.mayPrune() && columns.length == 0;
    int wanted = Arrays.stream(columns).mapToInt(column -> column.field + 1).max().orElse(0);
    tokenizer = new CsvTokenizer(options, wanted, prunes, lineBreak);
    filters = csv.scan().pushedFilters(SQLConf.get().csvFilterPushDown());
    buffer = new UnsafeBuffer(width);
    nullValue = options.nullValue().getBytes(US_ASCII);
    charset = Charset.forName(options.charset());
    isUtf8 = charset.equals(UTF_8);
    comment = options.isCommentSet() ? options.comment() : Integer.MAX_VALUE;
  }

  /** The length of the byte order mark at this index: 0 if there is none. */
  static int byteOrderMark(byte[] data, int from, int to) {
    int length = BYTE_ORDER_MARK.length;
    return to - from >= length
            && data[from] == BYTE_ORDER_MARK[0]
            && Arrays.equals(BYTE_ORDER_MARK, 0, length, data, from, from + length)
        ? length
        : 0;
  }

  CsvTokenizer tokenizer() {
    return tokenizer;
  }

  boolean startsComment(byte first) {
    return first == comment;
  }

  @Override
  public boolean ignores(byte[] data, int from, int to) {
    int at = from;
    while (at < to && data[at] >= 0 && data[at] <= ' ') {
      at++;
    }
    return at == to || startsComment(data[from]);
  }

  @Override
  public Result parse(byte[] data, int from, int to) {
    buffer.startRecord();
    if (onlyCounts) {
      return Result.ROW;
    }
    // univocity drops a mark from the first line that it sees, even in the middle of a file.
    if (byteOrderMark(data, from, to) > 0) {
      return Result.UNUSUAL;
    }
    recordEnd = tokenizer.split(data, from, to);
    if (recordEnd == CsvTokenizer.UNUSUAL || (!prunes && tokenizer.count() != storedFields)) {
      return Result.UNUSUAL;
    }
    filters.startRecord();
    for (CsvColumn column : columns) {
      Result result = field(column, data);
      if (result != Result.ROW) {
        return result;
      }
    }
    return Result.ROW;
  }

  /** The index after the latest record that was not unusual. */
  int recordEnd() {
    return recordEnd;
  }

  @Override
  public UnsafeRow row() {
    return buffer.record();
  }

  private Result field(CsvColumn column, byte[] record) {
    int field = column.field;
    boolean isNull = field >= tokenizer.count();
    if (!isNull) {
      byte[] data = record;
      int from = tokenizer.start(field);
      int to = tokenizer.end(field);
      if (tokenizer.isEscaped(field)) {
        if (unescaped.length < to - from) {
          unescaped = new byte[to - from];
        }
        data = unescaped;
        from = 0;
        to = tokenizer.unescape(record, field, unescaped);
      }
      isNull =
          (from == to && !tokenizer.isQuoted(field))
              || (to - from == nullValue.length
                  && Arrays.equals(nullValue, 0, nullValue.length, data, from, to));
      if (!isNull && !store(column, data, from, to)) {
        return Result.UNUSUAL;
      }
    }
    return filters.rejects(column.ordinal, isNull, buffer) ? Result.FILTERED : Result.ROW;
  }

  private boolean store(CsvColumn column, byte[] data, int from, int to) {
    long word;
    if (column.isString) {
      boolean unchanged =
          isUtf8 ? ByteScanner.isUtf8(data, from, to) : ByteScanner.asciiEnd(data, from, to) == to;
      word = unchanged ? buffer.addBytes(data, from, to) : Parse.UNUSUAL;
    } else {
      word = column.scalar.parse(data, from, to, buffer);
    }
    if (word == Parse.UNUSUAL) {
      Object value = column.convert(new String(data, from, to - from, charset));
      if (value == null) {
        return false;
      }
      word = buffer.add(value);
    }
    buffer.set(0, width, column.ordinal, column.slotBytes, word);
    return true;
  }
}
