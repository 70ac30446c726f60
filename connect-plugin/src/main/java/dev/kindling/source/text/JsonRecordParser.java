package dev.kindling.source.text;

import static dev.kindling.kernels.text.JsonScanner.UNUSUAL;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.kindling.bridge.ColumnType.Kind;
import dev.kindling.kernels.text.ByteScanner;
import dev.kindling.kernels.text.JsonScanner;
import dev.kindling.kernels.text.Parse;
import java.math.BigDecimal;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;

/**
 * Parses a line that holds one object of strict JSON, whose members have the schema's types.
 * Members that the schema lacks are checked and skipped.
 *
 * <p>The methods that read a value take the index of its first byte, leave the value in {@link
 * #word}, and return the index after it, or {@link JsonScanner#UNUSUAL}.
 */
final class JsonRecordParser implements RecordParser {
  /** In place of an index: a pushed filter has rejected the record. */
  private static final int FILTERED = -2;

  private final JsonType root;
  private final PushedFilters filters;
  private final boolean decodesLine;
  private final boolean keepsSpelling;
  private final UnsafeBuffer buffer;
  private byte[] data = {};
  private int end;
  private long word;

  /**
   * @param decodesLine whether Spark decodes all of a line first, as it does if given an encoding
   * @param keepsSpelling whether Spark reads any other value into a string column as it is written
   */
  JsonRecordParser(
      JsonType root, PushedFilters filters, boolean decodesLine, boolean keepsSpelling) {
    this.root = root;
    this.filters = filters;
    this.decodesLine = decodesLine;
    this.keepsSpelling = keepsSpelling;
    buffer = new UnsafeBuffer(root.children.length);
  }

  @Override
  public boolean ignores(byte[] line, int from, int to) {
    return JsonScanner.skipSpace(line, from, to) == to;
  }

  @Override
  public Result parse(byte[] line, int from, int to) {
    data = line;
    end = to;
    int at = JsonScanner.skipSpace(line, from, to);
    if (line[at] != '{' || (decodesLine && !ByteScanner.isUtf8(line, from, to))) {
      return Result.UNUSUAL;
    }
    buffer.startRecord();
    filters.startRecord();
    // Spark ignores whatever follows the object.
    at = members(root, 0, at, true);
    return at == FILTERED ? Result.FILTERED : at == UNUSUAL ? Result.UNUSUAL : Result.ROW;
  }

  @Override
  public UnsafeRow row() {
    return buffer.record();
  }

  /** Reads an object into a struct that has been started. */
  private int members(JsonType type, int struct, int from, boolean isRecord) {
    type.startObject();
    int latestOfVaryingLength = -1;
    boolean inOrder = !type.hasWideDecimalField;
    int at = JsonScanner.enter(data, from, end);
    while (at != UNUSUAL && data[at] != '}') {
      int nameEnd = JsonScanner.nameEnd(data, at, end);
      int value = nameEnd == UNUSUAL ? UNUSUAL : JsonScanner.skipColon(data, nameEnd, end);
      if (value == UNUSUAL) {
        return UNUSUAL;
      }
      int field = field(type.names, at + 1, nameEnd - 1);
      if (field == MemberNames.UNKNOWN) {
        at = next(JsonScanner.valueEnd(data, value, end), '}');
        continue;
      }
      JsonType child = type.children[field];
      at = next(value(child, value), '}');
      if (at == UNUSUAL || type.repeats(field)) {
        return UNUSUAL;
      }
      boolean isNull = isNull(value);
      if (!isNull) {
        buffer.set(struct, type.children.length, field, child.slotBytes, word);
        if (child.slotBytes == 0) {
          inOrder &= field > latestOfVaryingLength;
          latestOfVaryingLength = field;
        }
      }
      if (isRecord && filters.rejects(field, isNull, buffer)) {
        return FILTERED;
      }
    }
    if (at == UNUSUAL) {
      return UNUSUAL;
    }
    if (!isRecord) {
      word = inOrder ? buffer.endStruct(struct) : buffer.endStruct(struct, type.column.children());
    }
    return at + 1;
  }

  private int field(MemberNames names, int from, int to) {
    if (!JsonScanner.hasEscape(data, from, to)) {
      return names.find(data, from, to);
    }
    byte[] room = buffer.room(to - from);
    int start = buffer.position();
    return names.find(room, start, JsonScanner.unescape(data, from, to, room, start));
  }

  private int value(JsonType type, int at) {
    if (isNull(at)) {
      return JsonScanner.valueEnd(data, at, end);
    }
    return switch (type.kind) {
      case STRING -> data[at] == '"' ? string(at, JsonScanner.stringEnd(data, at, end)) : text(at);
      case STRUCT ->
          data[at] == '{'
              ? members(type, buffer.startStruct(type.children.length), at, false)
              : UNUSUAL;
      case ARRAY -> data[at] == '[' ? elements(type.children[0], at, ']') : UNUSUAL;
      case MAP -> data[at] == '{' ? elements(type.children[1], at, '}') : UNUSUAL;
      default -> scalar(type, at);
    };
  }

  /** Reads an array, or an object as a map. Spark keeps a map's repeated keys. */
  private int elements(JsonType element, int from, char bracket) {
    boolean isMap = bracket == '}';
    int position = buffer.position();
    int first = buffer.elementCount();
    int at = JsonScanner.enter(data, from, end);
    while (at != UNUSUAL && data[at] != bracket) {
      if (isMap) {
        at = string(at, JsonScanner.nameEnd(data, at, end));
        at = at == UNUSUAL ? UNUSUAL : JsonScanner.skipColon(data, at, end);
        if (at == UNUSUAL) {
          return UNUSUAL;
        }
        buffer.addElement(word, false);
      }
      boolean isNull = isNull(at);
      at = next(value(element, at), bracket);
      buffer.addElement(word, isNull);
    }
    if (at == UNUSUAL) {
      return UNUSUAL;
    }
    word =
        isMap
            ? buffer.endMap(position, first, element.slotBytes)
            : buffer.endArray(position, first, element.slotBytes);
    return at + 1;
  }

  private int string(int from, int to) {
    if (to != UNUSUAL) {
      byte[] room = buffer.room(to - from);
      word = buffer.endBytes(JsonScanner.unescape(data, from + 1, to - 1, room, buffer.position()));
    }
    return to;
  }

  /** Reads a value that is no string into a string column. */
  private int text(int from) {
    int to = keepsSpelling ? JsonScanner.valueEnd(data, from, end) : UNUSUAL;
    if (to != UNUSUAL) {
      word = buffer.addBytes(data, from, to);
    }
    return to;
  }

  private int scalar(JsonType type, int from) {
    int to = JsonScanner.valueEnd(data, from, end);
    boolean quoted = data[from] == '"';
    boolean isDecimal = type.kind == Kind.DECIMAL || type.kind == Kind.WIDE_DECIMAL;
    if (to == UNUSUAL || (quoted != type.scalar.isTemporal() && !isDecimal)) {
      return UNUSUAL;
    }
    int quote = quoted ? 1 : 0;
    word = type.scalar.parse(data, from + quote, to - quote, buffer);
    return word != Parse.UNUSUAL || (!quoted && longNumber(type, from, to)) ? to : UNUSUAL;
  }

  /** Reads a number that has an exponent or many digits, as Jackson and Spark would. */
  private boolean longNumber(JsonType type, int from, int to) {
    String text = new String(data, from, to - from, US_ASCII);
    try {
      Object value =
          switch (type.kind) {
            case LONG -> Long.valueOf(text);
            case FLOAT -> Float.valueOf(text);
            case DOUBLE -> Double.valueOf(text);
            case DECIMAL, WIDE_DECIMAL -> {
              DecimalType decimal = (DecimalType) type.column.sql();
              yield Decimal.apply(new BigDecimal(text), decimal.precision(), decimal.scale());
            }
            default -> null;
          };
      // Jackson may read "-0" as an integer first, which loses the sign.
      if (value == null || text.equals("-0")) {
        return false;
      }
      word = buffer.add(value);
      return true;
    } catch (NumberFormatException | ArithmeticException _) {
      return false;
    }
  }

  private boolean isNull(int value) {
    return data[value] == 'n';
  }

  private int next(int valueEnd, char bracket) {
    return valueEnd == UNUSUAL ? UNUSUAL : JsonScanner.skipComma(data, valueEnd, end, bracket);
  }
}
