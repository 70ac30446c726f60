package dev.kindling.source.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.sources.AlwaysFalse;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.sources.GreaterThan;
import org.apache.spark.sql.sources.In;
import org.apache.spark.sql.sources.IsNotNull;
import org.apache.spark.sql.sources.IsNull;
import org.apache.spark.sql.sources.Or;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The seeded choices that both fuzzers make. Its strings hold a byte in each character. */
final class RandomText {
  static final String CORRUPT = "_corrupt_record";
  static final String MARK = utf8("\uFEFF");
  static final String[] TYPES =
      ("string string string int int bigint tinyint smallint boolean double float date timestamp"
              + " timestamp timestamp_ntz decimal(7,2) decimal(18,0) decimal(25,3) decimal(38,20)")
          .split(" ", -1);

  private static final String[] ODD_VALUES =
      ("|-|-0|-0.0|+1|007|1.|.5|1e3|1E-2|1e999|1,5|0x1F|1d|NaN|Inf|-Infinity|TRUE|null|128|32768"
              + "|2147483648|-9223372036854775808|9223372036854775808|99999.995|16777217|1.0000000596046448"
              + "|2023-02-29|2024-2-3|0000-01-01|1582-10-10|2024-03-10 02:30:00|2024-11-03T01:30:00"
              + "|2024-01-01 24:00:00|2024-01-01 10:00:60|2024-01-01T10:00:00.1234567|2024-01-01 10:00"
              + "|2024-01-01T10:00:00+18:01|2024-01-01T10:00:00+-0:30|2024-01-01T10:00:00.Z")
          .split("\\|", -1);

  private final Random random;
  private final Map<String, String> options = new HashMap<>();

  /** One in so many choices is odd. */
  private final int rarity;

  RandomText(int seed) {
    random = new Random(seed * 0x9E37_79B9_7F4A_7C15L);
    rarity = pick(15, 60, 600);
    option("mode", 3, "PERMISSIVE", "DROPMALFORMED", "FAILFAST");
    option("timeZone", 1, "UTC", "America/New_York", "Asia/Kolkata", "+03:00");
    option("timestampFormat", 6, "yyyy-MM-dd HH:mm:ss");
    option("timestampNTZFormat", 6, "yyyy-MM-dd HH:mm:ss");
    option("dateFormat", 6, "yyyy-MM-dd");
  }

  static String utf8(String text) {
    return new String(text.getBytes(UTF_8), ISO_8859_1);
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  boolean oneIn(int times) {
    return below(times) == 0;
  }

  boolean odd() {
    return oneIn(rarity);
  }

  @SafeVarargs
  final <T> T pick(T... choices) {
    return choices[below(choices.length)];
  }

  <T> List<T> shuffled(List<T> items) {
    List<T> copy = new ArrayList<>(items);
    java.util.Collections.shuffle(copy, random);
    return copy;
  }

  /** Sets the option in one of so many cases, and returns its value or null. */
  String option(String name, int times, String... values) {
    if (oneIn(times)) {
      options.put(name, pick(values));
    }
    return options.get(name);
  }

  /** Up to so many of these pieces, among letters. */
  String pieces(int most, String... pieces) {
    return IntStream.range(0, below(most + 1))
        .mapToObj(_ -> oneIn(3) ? pick(pieces) : pick("a", "b", "word", " "))
        .collect(Collectors.joining());
  }

  /** A value of a type that is no string and not nested, without quotes. */
  String scalar(DataType type) {
    if (odd()) {
      return pick(ODD_VALUES);
    }
    String day = LocalDate.ofEpochDay(oneIn(4) ? below(1_000_000) - 700_000 : below(22_000)) + "";
    String time = day + pick(" ", " ", "T") + "%02d:%02d:07".formatted(below(24), below(60));
    long digits = random.nextLong() >> below(64);
    return switch (type.typeName()) {
      case "boolean" -> pick("true", "false");
      case "byte" -> (byte) digits + "";
      case "short" -> (short) digits + "";
      case "integer" -> (oneIn(2) ? below(20) : (int) digits) + "";
      case "long", "decimal(18,0)" -> digits / pick(1, 10, 10) + "";
      case "decimal(7,2)" -> BigDecimal.valueOf(digits % 9_999_999, pick(2, 2, 3)).toPlainString();
      case "date" -> day;
      case "timestamp_ntz" -> time + pick("", "", "", ".5", ".123456");
      case "timestamp" -> time + pick("", "", "", ".120") + pick("", "", "Z", "+05:30", "-08:00");
      default -> BigDecimal.valueOf(digits, 1 + below(9)).toString();
    };
  }

  /** Now and then, loses a byte of the text or puts one of these pieces in. */
  String damaged(String text, String... pieces) {
    if (!odd()) {
      return text;
    }
    int at = below(text.length() + 1);
    int rest = oneIn(5) ? text.length() : Math.min(text.length(), at + below(2));
    return text.substring(0, at) + (oneIn(3) ? "" : pick(pieces)) + text.substring(rest);
  }

  /** A scan of all or some of the columns, perhaps with filters and the corrupt records. */
  TextCase scan(StructType columns) {
    boolean all = oneIn(2);
    List<StructField> required =
        new ArrayList<>(Arrays.stream(columns.fields()).filter(_ -> all || oneIn(2)).toList());
    List<Filter> filters = new ArrayList<>();
    for (StructField column : required) {
      if (oneIn(6)) {
        filters.add(filter(column, required.getFirst()));
      }
    }
    StructType stored = columns;
    if (!required.isEmpty() && oneIn(2)) {
      stored = columns.add(CORRUPT, "string");
      required.add(below(required.size() + 1), stored.apply(CORRUPT));
      if (oneIn(4)) {
        filters.add(filter(stored.apply(CORRUPT), required.getFirst()));
      }
    }
    return new TextCase(
        stored, new StructType(required.toArray(StructField[]::new)), filters, options);
  }

  private Filter filter(StructField column, StructField other) {
    String name = column.name();
    Filter comparison =
        switch (column.dataType().typeName()) {
          case "integer" -> new In(name, IntStream.range(0, 4 + below(12)).boxed().toArray());
          case "string" -> new GreaterThan(name, "a");
          case "long" -> new GreaterThan(name, 0L);
          default -> oneIn(10) ? new AlwaysFalse() : new IsNotNull(name);
        };
    return pick(comparison, new IsNotNull(name), new Or(comparison, new IsNull(other.name())));
  }
}
