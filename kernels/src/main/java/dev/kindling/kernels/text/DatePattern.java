package dev.kindling.kernels.text;

import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A date pattern whose fields are all numbers of a fixed width, such as {@code dd/MM/yyyy HH:mm}.
 * It works on local times, in microseconds since 1970, from the year 1 to 9999.
 */
public final class DatePattern {
  private static final long SECOND = 1_000_000;
  private static final long DAY = 86_400 * SECOND;
  private static final long FIRST = LocalDate.of(1, 1, 1).toEpochDay() * DAY;
  private static final long END = LocalDate.of(10_000, 1, 1).toEpochDay() * DAY;

  /** From the largest unit to the smallest. The last is the fraction of a second. */
  private static final String FIELDS = "yMdHmsS";

  private static final int FRACTION = FIELDS.length() - 1;
  private static final int FRACTION_DIGITS = 6;
  private static final Pattern TOKEN =
      Pattern.compile("(y++|M++|d++|H++|m++|s++|S++)|'([TZ])'(?!')|([-/:._, ])");

  /** The text, with a zero for each digit. */
  private final byte[] template;

  // By field. An absent one has the width 0.
  private final int[] offsets;
  private final int[] widths;

  private DatePattern(byte[] template, int[] offsets, int[] widths) {
    this.template = template;
    this.offsets = offsets;
    this.widths = widths;
  }

  /** Null for a pattern with any other field, or with one field twice. */
  public static @Nullable DatePattern of(String pattern) {
    StringBuilder template = new StringBuilder();
    int[] offsets = new int[FIELDS.length()];
    int[] widths = new int[offsets.length];
    Matcher token = TOKEN.matcher(pattern);
    for (int at = 0; at < pattern.length(); at = token.end()) {
      if (!token.region(at, pattern.length()).lookingAt()) {
        return null;
      }
      String letters = token.group(1);
      if (letters == null) {
        template.append(token.group(token.group(2) == null ? 3 : 2));
        continue;
      }
      int field = FIELDS.indexOf(letters.charAt(0));
      int width = letters.length();
      boolean fixed = field == FRACTION ? width <= FRACTION_DIGITS : width == (field == 0 ? 4 : 2);
      if (!fixed || widths[field] > 0) {
        return null;
      }
      offsets[field] = template.length();
      widths[field] = width;
      template.repeat('0', width);
    }
    return new DatePattern(
        template.toString().getBytes(StandardCharsets.US_ASCII), offsets, widths);
  }

  /** Whether a local time is within the years that it writes. */
  public static boolean covers(long micros) {
    return micros >= FIRST && micros < END;
  }

  public int length() {
    return template.length;
  }

  /**
   * Whether a text says which time it is: the pattern has the year, and each field down to its
   * smallest. A fraction must stand last and after a full stop, since Spark lets its width vary.
   */
  public boolean parses() {
    for (int field = 1; field < widths.length; field++) {
      if (widths[field] > 0 && widths[field - 1] == 0) {
        return false;
      }
    }
    int fraction = offsets[FRACTION];
    return widths[0] > 0
        && (widths[FRACTION] == 0
            || (fraction + widths[FRACTION] == template.length && template[fraction - 1] == '.'));
  }

  /** The local time, or {@link Parse#UNUSUAL} unless the text fits exactly. */
  public long parse(byte[] data, int from, int to) {
    if (to - from != template.length) {
      return Parse.UNUSUAL;
    }
    for (int i = 0; i < template.length; i++) {
      if (template[i] != '0' && template[i] != data[from + i]) {
        return Parse.UNUSUAL;
      }
    }
    return Parse.micros(
        Parse.days(read(data, from, 0, 0), read(data, from, 1, 1), read(data, from, 2, 1)),
        read(data, from, 3, 0),
        read(data, from, 4, 0),
        read(data, from, 5, 0),
        read(data, from, FRACTION, 0) * Parse.powerOfTen(FRACTION_DIGITS - widths[FRACTION]));
  }

  /** Writes {@link #length} bytes, for a local time that it {@link #covers}. */
  public void format(long micros, byte[] into, int at) {
    LocalDate date = LocalDate.ofEpochDay(Math.floorDiv(micros, DAY));
    long time = Math.floorMod(micros, DAY);
    int seconds = (int) (time / SECOND);
    System.arraycopy(template, 0, into, at, template.length);
    write(into, at, 0, date.getYear());
    write(into, at, 1, date.getMonthValue());
    write(into, at, 2, date.getDayOfMonth());
    write(into, at, 3, seconds / 3600);
    write(into, at, 4, seconds / 60 % 60);
    write(into, at, 5, seconds % 60);
    if (widths[FRACTION] > 0) {
      long unit = Parse.powerOfTen(FRACTION_DIGITS - widths[FRACTION]);
      write(into, at, FRACTION, (int) (time % SECOND / unit));
    }
  }

  private int read(byte[] data, int from, int field, int absent) {
    int start = from + offsets[field];
    return widths[field] == 0 ? absent : (int) Parse.digits(data, start, start + widths[field]);
  }

  private void write(byte[] into, int at, int field, int value) {
    int rest = value;
    for (int i = widths[field] - 1; i >= 0; i--, rest /= 10) {
      into[at + offsets[field] + i] = (byte) ('0' + rest % 10);
    }
  }
}
