package dev.kindling.queries;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Scalar expressions that raise no error. In a template, {@code {INT}} stands for an expression of
 * that type, {@code {T}} for one of the result's type, and {@code {=INT}} for a constant.
 */
final class Scalars {
  private static final Pattern HOLE = Pattern.compile("\\{(=?)(\\w+)}");

  private static final List<String> OF_ANY_TYPE =
      List.of(
          "coalesce({T}, {T})",
          "if({BOOLEAN}, {T}, {T})",
          "CASE WHEN {BOOLEAN} THEN {T} END",
          "CASE WHEN {BOOLEAN} THEN {T} WHEN true THEN {=T} END",
          "nullif({T}, {=T})");

  private final Dice dice;
  private final boolean ansi;

  Scalars(Dice dice, boolean ansi) {
    this.dice = dice;
    this.ansi = ansi;
  }

  /** Mostly a column, and otherwise an expression. */
  Term any(List<Term> columns) {
    if (dice.chance(70)) {
      return dice.pick(columns);
    }
    SqlType type = dice.chance(70) ? dice.pick(columns).type() : dice.oneOf(SqlType.values());
    return compute(type, columns, dice.between(1, 2));
  }

  /**
   * Never a bare constant, which {@code GROUP BY} and {@code ORDER BY} would take for a position.
   */
  Term of(SqlType type, List<Term> columns) {
    return dice.chance(75) ? leaf(type, columns) : compute(type, columns, 1);
  }

  /** A condition that keeps a fair share of the rows. */
  String predicate(List<Term> columns) {
    return dice.chance(60)
        ? comparison(columns)
        : "(%s %s %s)"
            .formatted(
                comparison(columns),
                dice.oneOf("OR", "OR", "AND"),
                compute(SqlType.BOOLEAN, columns, 1));
  }

  /** Fills a template's holes with columns or small expressions. */
  String fill(String template, SqlType type, List<Term> columns) {
    return fill(template, type, columns, dice.chance(25) ? 1 : 0);
  }

  private String comparison(List<Term> columns) {
    Term column = dice.pick(columns);
    String template =
        dice.oneOf(
            "%s IS NOT NULL",
            "%s <> {=T}",
            "%s >= {=T}",
            "%s < {=T}",
            "%s <= {T}",
            "NOT (%s <=> {T})",
            "%s NOT IN ({=T}, {=T})",
            "pmod(hash(%s), 3) > 0");
    return "(" + fill(template, column.type(), columns, 0).replace("%s", column.sql()) + ")";
  }

  private Term compute(SqlType type, List<Term> columns, int depth) {
    List<String> choices =
        dice.chance(20)
            ? OF_ANY_TYPE
            : Stream.concat(templates(type), ansi ? Stream.of() : lenientTemplates(type)).toList();
    return new Term("(" + fill(dice.pick(choices), type, columns, depth - 1) + ")", type);
  }

  private String fill(String template, SqlType result, List<Term> columns, int depth) {
    return HOLE.matcher(template)
        .replaceAll(hole -> Matcher.quoteReplacement(argument(hole, result, columns, depth)));
  }

  private String argument(MatchResult hole, SqlType result, List<Term> columns, int depth) {
    SqlType type = hole.group(2).equals("T") ? result : SqlType.valueOf(hole.group(2));
    if (!hole.group(1).isEmpty()) {
      return dice.pick(type.constants);
    }
    return (depth > 0 && dice.chance(60) ? compute(type, columns, depth) : leaf(type, columns))
        .sql();
  }

  /** A column of the type, or else a value of the type that some other column decides. */
  private Term leaf(SqlType type, List<Term> columns) {
    List<Term> alike = columns.stream().filter(column -> column.type() == type).toList();
    if (!alike.isEmpty()) {
      return dice.pick(alike);
    }
    Term other = dice.pick(columns);
    String number = "if(%1$s IS NULL, NULL, hash(%1$s) %% 40)".formatted(other);
    String template =
        switch (type) {
          case BOOLEAN -> "(# > -9)";
          case TINYINT, SMALLINT, INT, BIGINT, STRING -> "CAST(# AS " + type.ddl + ")";
          case FLOAT, DOUBLE, DECIMAL, WIDE -> "CAST(# / 2 AS " + type.ddl + ")";
          case DATE -> "date_from_unix_date(# * 400)";
          case TIMESTAMP -> "timestamp_seconds(# * 86400)";
          case NTZ -> "CAST(date_from_unix_date(#) AS timestamp_ntz)";
          case MONTHS -> "make_ym_interval(0, #)";
          case SECONDS -> "make_dt_interval(#)";
          case BINARY -> "unhex(hex(#))";
          case ARRAY -> "array(#, 1)";
          case STRUCT -> "named_struct('n', #, 't', 'A')";
        };
    return new Term(template.replace("#", number), type);
  }

  private static Stream<String> templates(SqlType type) {
    return switch (type) {
      case BOOLEAN ->
          Stream.of(
              "{INT} < {INT}",
              "{BIGINT} >= {INT}",
              "{DOUBLE} <= {DOUBLE}",
              "{DECIMAL} > {WIDE}",
              "{DATE} BETWEEN {=DATE} AND {DATE}",
              "{STRING} < {STRING}",
              "{STRING} IN ({=STRING}, {=STRING}, NULL)",
              "{INT} IN (0, 1, 2, 3, 5, 7, 11, 13, 17, 19, 23, 25)",
              "{STRING} LIKE '%a%'",
              "{STRING} LIKE '1_%'",
              "startswith({STRING}, {=STRING})",
              "{T} AND {T}",
              "{T} OR NOT {T}",
              "{INT} IS NULL",
              "array_contains({ARRAY}, {INT})");
      case TINYINT -> Stream.of("try_cast({INT} AS tinyint)", "try_add({T}, {T})");
      case SMALLINT -> Stream.of("try_cast({BIGINT} AS smallint)", "try_subtract({T}, {T})");
      case INT ->
          Stream.of(
              "try_add({T}, {T})",
              "try_multiply({T}, {=T})",
              "{T} % 7",
              "pmod({T}, 100)",
              "{T} & 1023",
              "greatest({T}, {T})",
              "int({TINYINT}) + {SMALLINT}",
              "int({BIGINT} % 1000)",
              "year({DATE})",
              "month({DATE})",
              "hour({TIMESTAMP})",
              "length({STRING})",
              "try_cast({STRING} AS int)",
              "try_element_at({ARRAY}, 1)",
              "({STRUCT}).n");
      case BIGINT ->
          Stream.of(
              "try_add({T}, {T})",
              "bigint({INT}) * {INT}",
              "{T} div 16",
              "{T} % 5000",
              "least({T}, {T})",
              "shiftleft(bigint({INT}), 32)",
              "xxhash64({STRING}, {INT})",
              "unix_seconds({TIMESTAMP})");
      case FLOAT -> Stream.of("-({T})", "{T} + {T}", "float({INT})");
      case DOUBLE ->
          Stream.of(
              "-({T})",
              "{T} * {T}",
              "{T} - {FLOAT}",
              "try_divide({T}, {T})",
              "double({BIGINT})",
              "double({DECIMAL})",
              "rint({T})");
      case DECIMAL ->
          Stream.of(
              "-({T})",
              "round({T}, 1)",
              "{T} * 0.25",
              "{T} % 100",
              "try_cast({WIDE} AS decimal(18,6))",
              "CAST({INT} AS decimal(10,0))");
      case WIDE ->
          Stream.of(
              "try_add({T}, {T})",
              "try_cast(try_multiply({DECIMAL}, {DECIMAL}) AS decimal(31,8))",
              "try_cast(try_divide({T}, {DECIMAL}) AS decimal(38,10))",
              "try_cast(try_divide({DECIMAL}, {DECIMAL}) AS decimal(38,6))",
              "try_multiply({T}, 1.5)",
              "CAST({BIGINT} AS decimal(20,0))");
      case DATE ->
          Stream.of(
              "last_day({T})",
              "trunc({T}, 'YEAR')",
              "date_add({T}, {TINYINT})",
              "date({TIMESTAMP})");
      case TIMESTAMP -> Stream.of("date_trunc('MONTH', {T})", "timestamp({DATE})");
      case NTZ -> Stream.of("CAST({DATE} AS timestamp_ntz)", "greatest({T}, {T})");
      case MONTHS -> Stream.of("try_add({T}, {T})", "make_ym_interval(0, {SMALLINT})");
      case SECONDS -> Stream.of("try_subtract({T}, {T})", "make_dt_interval({TINYINT})");
      case STRING ->
          Stream.of(
              "substring({T}, 1, 2)",
              "concat({T}, '-', {T})",
              "concat('a long prefix that all share ', {T})",
              "upper({T})",
              "trim({T})",
              "repeat(left({T}, 9), 40)",
              "string({INT})",
              "string({DATE})",
              "({STRUCT}).t");
      case BINARY -> Stream.of("binary({STRING})", "unhex(hex({INT}))");
      case ARRAY ->
          Stream.of("array({INT}, {INT})", "slice(array({INT}, 1, 2), 1, pmod({INT}, 4))");
      case STRUCT -> Stream.of("named_struct('n', {INT}, 't', {STRING})");
    };
  }

  /** These wrap around or give NULL where ANSI mode would raise. */
  private static Stream<String> lenientTemplates(SqlType type) {
    return switch (type) {
      case INT -> Stream.of("{T} + {T}", "{T} * {T}", "{T} % {T}", "int({DOUBLE})");
      case BIGINT -> Stream.of("{T} - {T}", "{T} * {T}", "{T} div {T}", "bigint({STRING})");
      case DOUBLE -> Stream.of("{T} / {T}", "{INT} / {INT}");
      case WIDE -> Stream.of("{T} + {DECIMAL}", "{T} * {T}");
      default -> Stream.of();
    };
  }
}
