package dev.kindling.source.text;

import dev.kindling.kernels.text.ByteScanner;
import org.apache.spark.sql.catalyst.csv.CSVOptions;

/**
 * Finds the fields of a CSV record. It accepts a field with no opening quote, and one whose closing
 * quote is followed by the separator or the record's end. univocity, which Spark uses, has ways of
 * its own with everything else.
 */
final class CsvTokenizer {
  static final int UNUSUAL = -1;

  /** What ends a record, short of the end of the range that is given. */
  enum LineBreak {
    /** The range is one line, without its line break. */
    NONE,
    LF,
    CRLF
  }

  /** The searches stop at any byte below this one, which takes in both line breaks and NUL. */
  private static final byte CONTROL = '\r' + 1;

  private final byte separator;
  private final byte quote;
  private final byte escape;
  private final boolean trimsStart;
  private final boolean trimsEnd;
  private final int maxFields;
  private final boolean prunes;
  private final LineBreak lineBreak;

  private final int[] starts;
  private final int[] ends;
  private final boolean[] quoted;
  private final boolean[] escaped;
  private int count;

  // The latest field. They are not in the arrays if nobody wants the field.
  private int fieldEnd;
  private boolean fieldEscaped;

  /**
   * @param wanted how many fields, from the first on, to keep the bounds of
   * @param prunes whether Spark's tokenizer skips some columns, and so never counts the fields
   */
  CsvTokenizer(CSVOptions options, int wanted, boolean prunes, LineBreak lineBreak) {
    separator = (byte) options.delimiter().charAt(0);
    quote = (byte) options.quote();
    escape = (byte) options.escape();
    trimsStart = options.ignoreLeadingWhiteSpaceInRead();
    trimsEnd = options.ignoreTrailingWhiteSpaceInRead();
    maxFields = options.maxColumns();
    this.prunes = prunes;
    this.lineBreak = lineBreak;
    starts = new int[wanted];
    ends = new int[wanted];
    quoted = new boolean[wanted];
    escaped = new boolean[wanted];
  }

  /** Returns the index after the record and its line break, or {@link #UNUSUAL}. */
  int split(byte[] data, int from, int to) {
    // The rest of a line matters only if it could be an error: too many fields, or quoted blanks.
    boolean stopsEarly = prunes && !trimsEnd && to - from < maxFields - 1;
    int enough = stopsEarly ? starts.length : Integer.MAX_VALUE;
    count = 0;
    for (int at = from; count < maxFields - 1; at++) {
      int untrimmed = at;
      while (trimsStart && at < to && isBlank(data[at]) && data[at] != separator) {
        at++;
      }
      if (at == to && at > untrimmed) {
        // univocity makes a last field of blanks null or empty, by what came before it.
        return UNUSUAL;
      }
      boolean isQuoted = at < to && data[at] == quote;
      int start = isQuoted ? at + 1 : at;
      at = isQuoted ? quotedField(data, start, to) : plainField(data, start, to);
      // univocity fails if it has to trim a quoted field of blanks in its first line.
      if (at == UNUSUAL
          || (isQuoted && trimsEnd && isBlank(data[start]) && isBlank(data[fieldEnd - 1]))) {
        return UNUSUAL;
      }
      if (count < starts.length) {
        starts[count] = start;
        ends[count] = fieldEnd;
        quoted[count] = isQuoted;
        escaped[count] = isQuoted && fieldEscaped;
      }
      count++;
      if (at == to || data[at] != separator) {
        return recordEnd(data, at, to);
      }
      if (count == enough) {
        return to;
      }
    }
    return UNUSUAL;
  }

  /** The number of fields. With pruning, it may have stopped counting at the wanted ones. */
  int count() {
    return count;
  }

  int start(int field) {
    return starts[field];
  }

  int end(int field) {
    return ends[field];
  }

  boolean isQuoted(int field) {
    return quoted[field];
  }

  /** Whether the field's bytes are not its value, which {@link #unescape} then gives. */
  boolean isEscaped(int field) {
    return escaped[field];
  }

  /** Writes a field's value to the start of an array that the field fits, and gives its length. */
  int unescape(byte[] data, int field, byte[] target) {
    int length = 0;
    for (int at = starts[field]; at < ends[field]; at++) {
      if (data[at] == '\r' || (data[at] == escape && isEscapable(data[at + 1]))) {
        at++;
      }
      target[length++] = data[at];
    }
    return length;
  }

  /** The index after a line break that starts here, or {@link #UNUSUAL} if none does. */
  int recordEnd(byte[] data, int at, int to) {
    return switch (lineBreak) {
      case NONE -> at == to ? to : UNUSUAL;
      case LF -> at < to && data[at] == '\n' ? at + 1 : UNUSUAL;
      case CRLF -> at + 1 < to && data[at] == '\r' && data[at + 1] == '\n' ? at + 2 : UNUSUAL;
    };
  }

  private int plainField(byte[] data, int start, int to) {
    int at = ByteScanner.find(data, start, to, separator, separator, CONTROL);
    while (at < to && data[at] != separator && isText(data[at])) {
      at = ByteScanner.find(data, at + 1, to, separator, separator, CONTROL);
    }
    fieldEnd = at;
    while (trimsEnd && fieldEnd > start && isBlank(data[fieldEnd - 1])) {
      fieldEnd--;
    }
    // When univocity trims a whole field away, it goes on into the field before.
    return fieldEnd == start && at > start ? UNUSUAL : at;
  }

  private int quotedField(byte[] data, int start, int to) {
    fieldEscaped = false;
    for (int at = start; quote != 0; ) {
      at = ByteScanner.find(data, at, to, quote, escape, CONTROL);
      if (at == to) {
        break;
      }
      byte found = data[at];
      if (found == escape && at + 1 < to && isEscapable(data[at + 1])) {
        fieldEscaped = true;
        at += 2;
      } else if (found == quote) {
        fieldEnd = at;
        return prunes && data[at - 1] == escape && skipsTooFar(data, at + 1, to) ? UNUSUAL : at + 1;
      } else if (found == '\r' && lineBreak == LineBreak.CRLF && recordEnd(data, at, to) > 0) {
        // Within quotes too, Spark turns the file's line break into a line feed.
        fieldEscaped = true;
        at += 2;
      } else if (found == '\n' || isText(found)) {
        at++;
      } else {
        break;
      }
    }
    return UNUSUAL;
  }

  /**
   * In a column that it skips, univocity passes over a closing quote that follows the escape
   * character, as in {@code ""} or {@code "\\"}. It notices unless the next quote could end a
   * field.
   */
  private boolean skipsTooFar(byte[] data, int from, int to) {
    int next = ByteScanner.find(data, from, to, quote, quote, (byte) 0);
    return next < to && (data[next - 1] == escape || next + 1 == to || data[next + 1] == separator);
  }

  private boolean isEscapable(byte b) {
    return b == quote || b == escape;
  }

  private static boolean isText(byte b) {
    return b != '\n' && b != '\r' && b != 0;
  }

  private static boolean isBlank(byte b) {
    return b > 0 && b <= ' ' && isText(b);
  }
}
