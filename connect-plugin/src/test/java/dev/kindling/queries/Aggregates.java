package dev.kindling.queries;

import static dev.kindling.queries.SqlType.ARRAY;
import static dev.kindling.queries.SqlType.BIGINT;
import static dev.kindling.queries.SqlType.BOOLEAN;
import static dev.kindling.queries.SqlType.DOUBLE;
import static dev.kindling.queries.SqlType.INT;
import static dev.kindling.queries.SqlType.WIDE;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.execution.columnar.FLOAT;

/** Aggregates whose results do not depend on the order of their rows, and the steps that group. */
final class Aggregates {
  /** Moves a result off the round numbers, on which its last bit would decide how it rounds. */
  private static final String ROUNDED = "round(%s + 0.000314159265D, 2)";

  /**
   * A call, apart from what is done to its result, since {@code FILTER} or {@code OVER} goes
   * between.
   */
  record Call(String function, SqlType type, String around) {
    Call(String function, SqlType type) {
      this(function, type, "%s");
    }

    Term with(String clause) {
      return new Term(around.formatted(function + clause), type);
    }
  }

  private final Dice dice;
  private final Scalars scalars;
  private final boolean ansi;

  Aggregates(Dice dice, Scalars scalars, boolean ansi) {
    this.dice = dice;
    this.scalars = scalars;
    this.ansi = ansi;
  }

  Relation group(Relation input) {
    return switch (dice.between(0, 11)) {
      case 0 -> Relation.select(dice, "", results(input), input.from(), 1);
      case 1 -> distinct(input);
      case 2, 3, 4 -> groupingSets(input);
      case 5 -> inSortedOrder(input);
      default -> groupBy(input, keys(input, 4));
    };
  }

  /** Its first columns are the keys. */
  Relation groupBy(Relation input, List<Term> keys) {
    String having = dice.maybe(15, " HAVING count(*) " + dice.oneOf("> 1", "< 9", "% 2 = 1"));
    return Relation.select(
        dice,
        "",
        Stream.concat(keys.stream(), results(input).stream()).toList(),
        input.from() + " GROUP BY " + Term.list(keys) + having,
        input.rows());
  }

  /** One aggregate, with any of the clauses that a group allows. */
  Term result(List<Term> columns) {
    Call call = dice.chance(20) ? distinctCall(columns) : call(columns);
    return call.with(dice.chance(15) ? " FILTER (WHERE " + scalars.predicate(columns) + ")" : "");
  }

  /** An aggregate that a window can run too. */
  Call call(List<Term> columns) {
    return switch (dice.between(0, 21)) {
      case 0, 1 -> new Call("count(*)", BIGINT);
      case 2 -> new Call("count(" + scalars.any(columns) + ")", BIGINT);
      case 3, 4, 5, 6, 7, 8 -> sum("", columns);
      case 9, 10, 11, 12, 13 -> extreme(columns);
      case 14 -> extremeBy(columns);
      case 15 -> statistic(columns);
      case 16 -> {
        SqlType type = dice.oneOf(SqlType.TINYINT, INT, BIGINT);
        yield fill(dice.oneOf("bit_and({T})", "bit_or({T})", "bit_xor({T})"), type, columns);
      }
      case 17 -> fill(dice.oneOf("bool_and({T})", "bool_or({T})"), BOOLEAN, columns);
      case 18 -> fill("count_if({BOOLEAN})", BIGINT, columns);
      default ->
          dice.oneOf(
              new Call(
                  scalars.fill("collect_set({INT} % 9)", INT, columns), ARRAY, "sort_array(%s)"),
              new Call(scalars.fill("collect_list({INT})", INT, columns), INT, "size(%s)"),
              new Call("collect_set(" + scalars.any(columns) + ")", INT, "size(%s)"),
              new Call(
                  scalars.fill("collect_list({STRING})", SqlType.STRING, columns),
                  SqlType.STRING,
                  "array_join(sort_array(%s), '-')"),
              new Call("approx_count_distinct(" + scalars.any(columns) + ", 0.2)", BIGINT),
              // At this accuracy no sample is dropped, so the order of the rows cannot show.
              fill(
                  "percentile_approx({T}, 0.3, 2000000000)",
                  dice.oneOf(INT, SqlType.DATE),
                  columns),
              fill("percentile({TINYINT}, 0.5)", DOUBLE, columns));
    };
  }

  private List<Term> results(Relation input) {
    return dice.times(1, 5, () -> result(input.columns()));
  }

  private List<Term> keys(Relation input, int most) {
    int count = dice.chance(50) ? 1 : dice.between(2, most);
    return dice.times(count, count, () -> scalars.any(input.columns()).repeated()).stream()
        .distinct()
        .toList();
  }

  private Relation distinct(Relation input) {
    return Relation.select(dice, "DISTINCT ", keys(input, 6), input.from(), input.rows());
  }

  private Relation groupingSets(Relation input) {
    List<Term> keys = dice.some(input.columns(), 1, 3).stream().map(Term::repeated).toList();
    String all = Term.list(keys);
    String sets =
        dice.times(1, 3, () -> "(" + Term.list(dice.some(keys, 0, 2)) + ")").stream()
            .collect(joining(", ", "GROUPING SETS ((" + all + "), ", ")"));
    List<Term> terms = new ArrayList<>(keys);
    terms.add(
        dice.oneOf(
            new Term("grouping_id()", BIGINT),
            new Term("grouping(" + keys.getLast() + ")", SqlType.TINYINT)));
    terms.addAll(results(input));
    String clause = dice.oneOf("ROLLUP(" + all + ")", "CUBE(" + all + ")", sets);
    return Relation.select(
        dice, "", terms, input.from() + " GROUP BY " + clause, input.rows() * keys.size() + 1);
  }

  /** The aggregates that depend on order, over rows that reach each group fully sorted. */
  private Relation inSortedOrder(Relation input) {
    // Spark normalises a floating key, also inside a nested one, and then shuffles again.
    List<Term> exact = input.columns().stream().filter(it -> !it.type().isFloating()).toList();
    if (exact.isEmpty()) {
      return distinct(input);
    }
    Term key = dice.pick(exact);
    List<Term> leading = List.of(key, dice.pick(input.columns()));
    Relation sorted =
        input.with(
            "DISTRIBUTE BY " + key + " SORT BY " + input.totalOrder(dice, leading), input.rows());
    List<Term> terms = new ArrayList<>(List.of(key));
    for (Term value : dice.some(input.columns(), 1, 3)) {
      String function = dice.oneOf("first", "last", "any_value");
      terms.add(new Term(function + "(" + value + dice.maybe(50, ", true") + ")", value.type()));
    }
    return Relation.select(dice, "", terms, sorted.from() + " GROUP BY " + key, input.rows());
  }

  private Call distinctCall(List<Term> columns) {
    return dice.chance(30)
        ? sum("DISTINCT ", columns)
        : new Call("count(DISTINCT " + Term.list(dice.some(columns, 1, 2)) + ")", BIGINT);
  }

  /** Each argument is cut to a size at which adding is exact and cannot overflow, in any order. */
  private Call sum(String modifier, List<Term> columns) {
    Term value = scalars.any(columns);
    boolean average = dice.chance(35);
    String argument =
        switch (value.type()) {
          case TINYINT, SMALLINT, INT, DECIMAL -> value.sql();
          case BIGINT -> ansi || average ? value + " % 10000000000" : value.sql();
          case FLOAT, DOUBLE ->
              "if(isnan(#) OR abs(#) = double('Infinity'), #, rint(# % 4096 * 16) / 16)"
                  .replace("#", value.sql());
          case WIDE -> "if(# BETWEEN -1e14BD AND 1e14BD, #, NULL)".replace("#", value.sql());
          default -> scalars.of(INT, columns).sql();
        };
    SqlType type =
        switch (value.type()) {
          case DECIMAL, WIDE -> WIDE;
          case FLOAT, DOUBLE -> DOUBLE;
          default -> average ? DOUBLE : BIGINT;
        };
    // Without ANSI a sum of longs wraps around the same way in any order, but try_sum does not.
    String prefix = dice.maybe(ansi || value.type() != BIGINT ? 15 : 0, "try_");
    return new Call(prefix + (average ? "avg(" : "sum(") + modifier + argument + ")", type);
  }

  private Call extreme(List<Term> columns) {
    Term value = scalars.any(columns);
    return new Call(dice.oneOf("min(", "max(") + withoutNegativeZero(value) + ")", value.type());
  }

  private Call extremeBy(List<Term> columns) {
    Term value = scalars.any(columns);
    String exact = withoutNegativeZero(value);
    String key =
        columns.stream()
            .filter(Term::unique)
            .map(Term::sql)
            .findFirst()
            .orElseGet(
                () -> dice.oneOf(exact, "struct(%s, %s)".formatted(dice.pick(columns), exact)));
    return new Call(dice.oneOf("min_by(", "max_by(") + exact + ", " + key + ")", value.type());
  }

  private Call statistic(List<Term> columns) {
    String template =
        dice.oneOf(
            "stddev_samp({INT} % 100)",
            "stddev_pop({TINYINT})",
            "var_samp({SMALLINT} % 100)",
            "var_pop({BIGINT} % 100)",
            "skewness({TINYINT})",
            "covar_pop({INT} % 100, {TINYINT})",
            "covar_samp({TINYINT}, {BIGINT} % 100)",
            ansi ? "kurtosis({TINYINT})" : "corr({INT} % 100, {TINYINT})");
    return new Call(scalars.fill(template, DOUBLE, columns), DOUBLE, ROUNDED);
  }

  private Call fill(String template, SqlType type, List<Term> columns) {
    return new Call(scalars.fill(template, type, columns), type);
  }

  /** Of 0.0 and -0.0, a minimum keeps whichever came first. Adding zero makes them the same. */
  private static String withoutNegativeZero(Term value) {
    return value.type().isFloating() ? value + " + 0F" : value.sql();
  }
}
