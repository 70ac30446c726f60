package dev.kindling.expression.scalar;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;

/** Seeded values for each column of {@link #SCHEMA}: everyday ones, damaged ones and extremes. */
final class Samples {
  static final String SCHEMA =
      "s string, t string, num string, day string, js string, i int, k int, l bigint, y tinyint,"
          + " x double, f float, p decimal(12,2), w decimal(38,6), d date, ts timestamp,"
          + " nt timestamp_ntz, b boolean, a array<int>, names array<string>, m map<int,string>,"
          + " r struct<id:bigint,name:string,inner:array<int>>";

  private static final String[] PIECES = {
    "a",
    "b",
    "ab",
    "aa",
    "A",
    "Z",
    " ",
    "/",
    "//",
    ".",
    ",",
    "?",
    "=",
    "0",
    "17",
    "utm=",
    "\n",
    "\0",
    "hello world",
    "-",
    "_",
    "\\",
    "$1"
  };
  private static final String[] FOREIGN = {"é", "ß", "日本", "😀", "\uFFFD", "İ"};
  private static final String[] NUMBERS = {
    "0",
    "-0",
    "+5",
    "007",
    " 12",
    "12 ",
    "1.",
    ".5",
    "-.5",
    "1e3",
    "1E-2",
    "127",
    "128",
    "-129",
    "2147483647",
    "2147483648",
    "9223372036854775807",
    "-9223372036854775808",
    "9223372036854775808",
    "1.005",
    "9999999999.995",
    "0.1",
    "123456789.123456789",
    "NaN",
    "inf",
    "1d",
    "0x10",
    "",
    "-",
    "true",
    "false",
    "TRUE",
    "t",
    "1_000",
    "9007199254740993",
    "-0.0",
    "0.00000000000000000000001"
  };
  private static final String[] DAYS = {
    "2026-03-08 02:30:00",
    "2026-11-01 01:30:00",
    "2024-02-29",
    "2023-02-29",
    "1582-10-10",
    "0001-01-01 00:00:00",
    "0000-01-01",
    "9999-12-31 23:59:59.999999",
    "2026-01-01T10:20:30",
    "2026-01-01T10:20:30Z",
    "2026-01-01 10:20:30.5",
    "2026-01-01 10:20:30.123",
    "2026-01-01 10:20:30.1234567",
    "2026-01-01 24:00:00",
    "2026-01-01 10:20:60",
    "2026-1-1",
    "2026",
    "31/12/2025",
    "31/04/2025",
    "20260131",
    "2026-01",
    "1883-11-18 12:02:00",
    "2011-12-30 12:00:00",
    "2026-01-01 10:20:30+02:00",
    "2026-01-01 10:20",
    "epoch"
  };
  private static final String[] JSON = {
    "{\"a\":1,\"b\":{\"c\":\"x\"}}",
    "{\"a\":\"é\",\"a\":2}",
    "{\"a\":null,\"b\":[1,\"y\",null]}",
    " { \"b\" : [ {\"c\":true} , 2.50 ] , \"a\" : -0 } ",
    "[{\"a\":1},[2]]",
    "{\"a\":\"q\\\"\\u00e9\"}",
    "{\"\\u0061\":3}",
    "{'a':1}",
    "{\"a\":12345678901234567890}",
    "{\"a\":{\"b\":[]}} x",
    "\"a\"",
    "",
    "{\"a\":\"\",\"b\":{\"c\":false,\"c\":1}}",
    "[null,1e2]",
    "{\"b\":{\"c\":null},\"a b\":7}"
  };

  private final Random random;

  Samples(long seed) {
    random = new Random(seed);
  }

  InternalRow row() {
    Object[] values = {
      text(),
      text(),
      damaged(NUMBERS),
      damaged(DAYS),
      damaged(JSON),
      (int) whole(),
      random.nextInt(-4, 5),
      whole(),
      (byte) whole(),
      real(),
      (float) real(),
      Decimal.apply(whole() % 1_000_000_000_000L, 12, 2),
      Decimal.apply(
          BigDecimal.valueOf(whole(), 6)
              .multiply(BigDecimal.valueOf(random.nextBoolean() ? 1 : 999)),
          38,
          6),
      (int) (micros() / 86_400_000_000L),
      micros(),
      micros(),
      random.nextBoolean(),
      array(() -> random.nextInt(4)),
      array(this::text),
      new ArrayBasedMapData(
          new GenericArrayData(new Object[] {1, 2}),
          new GenericArrayData(new Object[] {text(), null})),
      new GenericInternalRow(
          new Object[] {orNull(whole()), orNull(text()), orNull(array(random::nextInt))})
    };
    return new GenericInternalRow(Stream.of(values).map(this::orNull).toArray());
  }

  private Object orNull(Object value) {
    return random.nextInt(12) == 0 ? null : value;
  }

  private GenericArrayData array(Supplier<Object> element) {
    return new GenericArrayData(
        Stream.generate(() -> orNull(element.get())).limit(random.nextInt(4)).toArray());
  }

  private UTF8String text() {
    StringBuilder text = new StringBuilder();
    for (int n = random.nextInt(9); n > 0; n--) {
      text.append(pick(random.nextInt(25) == 0 ? FOREIGN : PIECES));
    }
    byte[] bytes = text.toString().getBytes(UTF_8);
    // Not at the end: Spark would read past a character that is cut short there.
    if (bytes.length > 3 && random.nextInt(15) == 0) {
      bytes[random.nextInt(bytes.length - 3)] = (byte) random.nextInt(128, 256);
    }
    return UTF8String.fromBytes(bytes);
  }

  private UTF8String damaged(String[] forms) {
    byte[] bytes = pick(forms).getBytes(UTF_8);
    if (bytes.length > 0 && random.nextInt(3) == 0) {
      byte[] others = "01234567890123456789-+.: ,\"{}[]\\Te\té".getBytes(UTF_8);
      bytes[random.nextInt(bytes.length)] = others[random.nextInt(others.length)];
    }
    return UTF8String.fromBytes(
        bytes, 0, random.nextInt(20) == 0 ? random.nextInt(bytes.length + 1) : bytes.length);
  }

  private long whole() {
    return random.nextInt(20) == 0 ? Long.MIN_VALUE : random.nextLong() >> random.nextInt(64);
  }

  private double real() {
    double[] corners = {
      0.0, -0.0, 1, -1, Double.NaN, Double.POSITIVE_INFINITY, 1e7, 1e-3, 4.9e-324
    };
    return random.nextInt(4) == 0
        ? corners[random.nextInt(corners.length)]
        : random.nextGaussian() * Math.pow(10, random.nextInt(-5, 9));
  }

  /** Mostly in this century, and else between the years -2500 and 11000. */
  private long micros() {
    long seconds =
        random.nextInt(4) == 0
            ? random.nextLong(-140_000_000_000L, 285_000_000_000L)
            : random.nextLong(2_000_000_000L);
    return seconds * 1_000_000
        + (random.nextBoolean() ? 0 : random.nextInt(1000) * (random.nextBoolean() ? 1 : 1000));
  }

  private String pick(String[] choices) {
    return choices[random.nextInt(choices.length)];
  }
}
