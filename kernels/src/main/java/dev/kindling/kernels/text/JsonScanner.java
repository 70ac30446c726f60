package dev.kindling.kernels.text;

import java.util.HexFormat;

/**
 * Finds the ends of JSON's tokens and values in UTF-8, and checks them on the way. A method takes
 * the index of a token's first byte, and gives the index after its last, or {@link #UNUSUAL}.
 *
 * <p>It accepts only what every parser reads alike: strict JSON, valid UTF-8, no escape of half a
 * surrogate pair, and sizes well within Jackson's limits. The caller leaves the rest to Jackson.
 */
public final class JsonScanner {
  /** In place of an index: the text is malformed, or not of the plainest kind. */
  public static final int UNUSUAL = -1;

  // Jackson refuses a depth of 500, 1,000 digits, names of 50,000 and strings of 20 million chars.
  private static final int MAX_DEPTH = 100;
  private static final int MAX_NUMBER = 100;
  private static final int MAX_NAME = 10_000;
  private static final int MAX_STRING = 10_000_000;

  /** The length of a backslash, a "u" and four digits. */
  private static final int UNICODE_ESCAPE = 6;

  private JsonScanner() {}

  /** The first byte that is no white space, or the end. */
  public static int skipSpace(byte[] data, int from, int end) {
    int at = from;
    while (at < end && data[at] <= ' ' && isSpace(data[at])) {
      at++;
    }
    return at;
  }

  /** Skips a value of any kind. */
  public static int valueEnd(byte[] data, int at, int end) {
    return valueEnd(data, at, end, 0);
  }

  /** Skips a string with its quotes. */
  public static int stringEnd(byte[] data, int at, int end) {
    return stringEnd(data, at, end, false);
  }

  /** Skips the name of an object's member, with its quotes. */
  public static int nameEnd(byte[] data, int at, int end) {
    return stringEnd(data, at, end, true);
  }

  /** From the end of a member's name to the first byte of its value. */
  public static int skipColon(byte[] data, int from, int end) {
    int at = skipSpace(data, from, end);
    if (at == end || data[at] != ':') {
      return UNUSUAL;
    }
    at = skipSpace(data, at + 1, end);
    return at == end ? UNUSUAL : at;
  }

  /**
   * From the end of a member or an element to the start of the next, or to the closing bracket if
   * there is no other. A comma before the bracket is unusual.
   */
  public static int skipComma(byte[] data, int from, int end, char bracket) {
    int at = skipSpace(data, from, end);
    if (at == end) {
      return UNUSUAL;
    }
    if (data[at] != ',') {
      return data[at] == bracket ? at : UNUSUAL;
    }
    at = skipSpace(data, at + 1, end);
    return at == end || data[at] == bracket ? UNUSUAL : at;
  }

  /** From an opening bracket to the first member or element, or to the closing bracket. */
  public static int enter(byte[] data, int bracket, int end) {
    int at = skipSpace(data, bracket + 1, end);
    return at == end ? UNUSUAL : at;
  }

  public static int numberEnd(byte[] data, int from, int end) {
    int at = from < end && data[from] == '-' ? from + 1 : from;
    at = at < end && data[at] == '0' ? at + 1 : digitsEnd(data, at, end);
    if (at != UNUSUAL && at < end && data[at] == '.') {
      at = digitsEnd(data, at + 1, end);
    }
    if (at != UNUSUAL && at < end && (data[at] | 0x20) == 'e') {
      boolean signed = at + 1 < end && (data[at + 1] == '-' || data[at + 1] == '+');
      at = digitsEnd(data, at + (signed ? 2 : 1), end);
    }
    return at - from > MAX_NUMBER ? UNUSUAL : at;
  }

  /** Whether the inside of a string has an escape. */
  public static boolean hasEscape(byte[] data, int from, int to) {
    return nextEscape(data, from, to) < to;
  }

  /**
   * Copies the inside of a string that {@link #stringEnd} has accepted, with its escapes resolved.
   * That never makes it longer.
   *
   * @return the index in the target after the last byte
   */
  public static int unescape(byte[] data, int from, int to, byte[] target, int targetFrom) {
    int out = targetFrom;
    for (int at = from; ; ) {
      int escape = nextEscape(data, at, to);
      System.arraycopy(data, at, target, out, escape - at);
      out += escape - at;
      if (escape == to) {
        return out;
      }
      int point = escaped(data, escape, to);
      at = escape + escapeLength(data, escape, point);
      int length = ByteScanner.encodedLength(point);
      int marker = length == 1 ? 0 : 0xFF00 >> length;
      target[out++] = (byte) (marker | (point >> (6 * (length - 1))));
      for (int shift = 6 * (length - 2); shift >= 0; shift -= 6) {
        target[out++] = (byte) (0x80 | (point >> shift & 0x3F));
      }
    }
  }

  private static int valueEnd(byte[] data, int at, int end, int depth) {
    if (at >= end) {
      return UNUSUAL;
    }
    return switch (data[at]) {
      case '"' -> stringEnd(data, at, end);
      case '{' -> containerEnd(data, at, end, '}', depth + 1);
      case '[' -> containerEnd(data, at, end, ']', depth + 1);
      case 't' -> wordEnd(data, at, end, "true");
      case 'f' -> wordEnd(data, at, end, "false");
      case 'n' -> wordEnd(data, at, end, "null");
      default -> numberEnd(data, at, end);
    };
  }

  private static int containerEnd(byte[] data, int from, int end, char bracket, int depth) {
    int at = depth > MAX_DEPTH ? UNUSUAL : enter(data, from, end);
    while (at != UNUSUAL && data[at] != bracket) {
      if (bracket == '}') {
        at = nameEnd(data, at, end);
        at = at == UNUSUAL ? UNUSUAL : skipColon(data, at, end);
      }
      at = at == UNUSUAL ? UNUSUAL : valueEnd(data, at, end, depth);
      at = at == UNUSUAL ? UNUSUAL : skipComma(data, at, end, bracket);
    }
    return at == UNUSUAL ? UNUSUAL : at + 1;
  }

  private static int stringEnd(byte[] data, int from, int end, boolean name) {
    if (from >= end || data[from] != '"') {
      return UNUSUAL;
    }
    int at = from + 1;
    while (true) {
      at = ByteScanner.findInAscii(data, at, end, (byte) '"', (byte) '\\', (byte) ' ');
      if (at == end) {
        return UNUSUAL;
      }
      if (data[at] == '"') {
        return at - from > (name ? MAX_NAME : MAX_STRING) ? UNUSUAL : at + 1;
      }
      int length = specialLength(data, at, end, name);
      if (length == 0) {
        return UNUSUAL;
      }
      at += length;
    }
  }

  /** The length of an escape or of a character that is not ASCII; 0 for anything else. */
  private static int specialLength(byte[] data, int at, int end, boolean name) {
    if (data[at] != '\\') {
      return data[at] < 0 ? ByteScanner.sequenceLength(data, at, end) : 0;
    }
    int point = escaped(data, at, end);
    // Jackson packs a name's bytes into ints, which pads with zeros and parts surrogate pairs.
    boolean risky = name && (point == 0 || Character.isSupplementaryCodePoint(point));
    return point == UNUSUAL || risky ? 0 : escapeLength(data, at, point);
  }

  /** The code point of the escape, or pair of escapes, that starts with this backslash. */
  private static int escaped(byte[] data, int at, int end) {
    if (at + 1 == end) {
      return UNUSUAL;
    }
    if (data[at + 1] != 'u') {
      int known = "\"\\/bfnrt".indexOf(data[at + 1]);
      return known < 0 ? UNUSUAL : "\"\\/\b\f\n\r\t".charAt(known);
    }
    int first = codeUnit(data, at, end);
    if (first == UNUSUAL || !Character.isSurrogate((char) first)) {
      return first;
    }
    int second = codeUnit(data, at + UNICODE_ESCAPE, end);
    return Character.isSurrogatePair((char) first, (char) second)
        ? Character.toCodePoint((char) first, (char) second)
        : UNUSUAL;
  }

  private static int escapeLength(byte[] data, int at, int codePoint) {
    return data[at + 1] == 'u' ? UNICODE_ESCAPE * Character.charCount(codePoint) : 2;
  }

  private static int codeUnit(byte[] data, int at, int end) {
    if (end - at < UNICODE_ESCAPE || data[at] != '\\' || data[at + 1] != 'u') {
      return UNUSUAL;
    }
    int unit = 0;
    for (int i = at + 2; i < at + UNICODE_ESCAPE; i++) {
      if (!HexFormat.isHexDigit(data[i] & 0xFF)) {
        return UNUSUAL;
      }
      unit = unit << 4 | HexFormat.fromHexDigit(data[i]);
    }
    return unit;
  }

  private static int nextEscape(byte[] data, int from, int to) {
    return ByteScanner.find(data, from, to, (byte) '\\', (byte) '\\', (byte) 0);
  }

  private static int wordEnd(byte[] data, int at, int end, String word) {
    for (int i = 0; i < word.length(); i++) {
      if (at + i == end || data[at + i] != word.charAt(i)) {
        return UNUSUAL;
      }
    }
    return at + word.length();
  }

  /** Skips one digit or more. */
  private static int digitsEnd(byte[] data, int from, int end) {
    int at = from;
    while (at < end && (char) (data[at] - '0') <= 9) {
      at++;
    }
    return at == from ? UNUSUAL : at;
  }

  private static boolean isSpace(byte b) {
    return b == ' ' || b == '\t' || b == '\n' || b == '\r';
  }
}
