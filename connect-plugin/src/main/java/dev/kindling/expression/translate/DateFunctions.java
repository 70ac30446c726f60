package dev.kindling.expression.translate;

import static dev.kindling.expression.translate.Translator.apply;

import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.function.Dates;
import dev.kindling.kernels.function.Function;
import dev.kindling.kernels.function.Integers;
import dev.kindling.kernels.function.OnError;
import dev.kindling.kernels.shape.Term;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.AddMonths;
import org.apache.spark.sql.catalyst.expressions.DateAdd;
import org.apache.spark.sql.catalyst.expressions.DateAddInterval;
import org.apache.spark.sql.catalyst.expressions.DateAddYMInterval;
import org.apache.spark.sql.catalyst.expressions.DateDiff;
import org.apache.spark.sql.catalyst.expressions.DateFromUnixDate;
import org.apache.spark.sql.catalyst.expressions.DateSub;
import org.apache.spark.sql.catalyst.expressions.DayOfMonth;
import org.apache.spark.sql.catalyst.expressions.DayOfWeek;
import org.apache.spark.sql.catalyst.expressions.DayOfYear;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.LastDay;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MakeDate;
import org.apache.spark.sql.catalyst.expressions.MakeYMInterval;
import org.apache.spark.sql.catalyst.expressions.Month;
import org.apache.spark.sql.catalyst.expressions.NextDay;
import org.apache.spark.sql.catalyst.expressions.Quarter;
import org.apache.spark.sql.catalyst.expressions.TruncDate;
import org.apache.spark.sql.catalyst.expressions.UnixDate;
import org.apache.spark.sql.catalyst.expressions.WeekDay;
import org.apache.spark.sql.catalyst.expressions.WeekOfYear;
import org.apache.spark.sql.catalyst.expressions.Year;
import org.apache.spark.sql.catalyst.expressions.YearOfWeek;
import org.apache.spark.sql.catalyst.util.DateTimeUtils$;
import org.apache.spark.unsafe.types.CalendarInterval;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Functions of dates, and those that make a date or a year-month interval. */
final class DateFunctions {
  private static final DateTimeUtils$ SPARK = DateTimeUtils$.MODULE$;

  private DateFunctions() {}

  static @Nullable Term translate(Expression expression, Translator in) {
    return switch (expression) {
      // Spark counts days without checking for overflow, in ANSI mode too.
      case DateAdd _ -> in.call(Integers.ADD.wrapping(), expression);
      case DateSub _, DateDiff _ -> in.call(Integers.SUBTRACT.wrapping(), expression);
      case AddMonths _, DateAddYMInterval _ -> in.call(Dates.ADD_MONTHS.raising(), expression);
      case DateAddInterval e -> addInterval(e, in);
      case LastDay e -> in.call(Dates.LAST_DAY, e);
      case NextDay e -> nextDay(e, in);
      case TruncDate e -> trunc(e, in);
      case Year e -> in.call(Dates.YEAR, e);
      case Quarter e -> in.call(Dates.QUARTER, e);
      case Month e -> in.call(Dates.MONTH, e);
      case DayOfMonth e -> in.call(Dates.DAY, e);
      case DayOfWeek e -> in.call(Dates.DAY_OF_WEEK, e);
      case WeekDay e -> in.call(Dates.WEEKDAY, e);
      case DayOfYear e -> in.call(Dates.DAY_OF_YEAR, e);
      case WeekOfYear e -> in.call(Dates.WEEK_OF_YEAR, e);
      case YearOfWeek e -> in.call(Dates.YEAR_OF_WEEK, e);
      case MakeDate e ->
          in.call(Dates.MAKE_DATE.on(e.failOnError() ? OnError.RAISE : OnError.NULL), e);
      case MakeYMInterval e -> in.call(Dates.MAKE_INTERVAL.raising(), e);
      case UnixDate e -> in.term(e.child());
      case DateFromUnixDate e -> in.term(e.child());
      default -> null;
    };
  }

  private static Term addInterval(DateAddInterval e, Translator in) {
    if (!(e.right() instanceof Literal literal
        && literal.value() instanceof CalendarInterval interval
        && interval.microseconds == 0)) {
      throw new Unsupported("a calendar interval must be a constant number of months and days");
    }
    Term moved = apply(Dates.ADD_MONTHS.raising(), in.term(e.left()), Term.of(interval.months));
    return apply(Integers.ADD.raising(), moved, Term.of(interval.days));
  }

  private static Term nextDay(NextDay e, Translator in) {
    int sinceThursday;
    try {
      sinceThursday = SPARK.getDayOfWeekFromString(name(e.right(), e));
    } catch (IllegalArgumentException _) {
      throw Translator.noKernel(e, " with an unknown day of the week");
    }
    return apply(Dates.NEXT_DAY, in.term(e.left()), Term.of((sinceThursday + 3) % 7));
  }

  private static Term trunc(TruncDate e, Translator in) {
    int level = SPARK.parseTruncLevel(name(e.right(), e));
    if (level < SPARK.MIN_LEVEL_OF_DATE_TRUNC()) {
      return new Term.Null(Lane.INT);
    }
    return trunc(in.term(e.left()), level);
  }

  static Term trunc(Term date, int level) {
    Map<Integer, Function> byLevel =
        Map.of(
            SPARK.TRUNC_TO_WEEK(), Dates.TRUNC_WEEK,
            SPARK.TRUNC_TO_MONTH(), Dates.TRUNC_MONTH,
            SPARK.TRUNC_TO_QUARTER(), Dates.TRUNC_QUARTER.raising(),
            SPARK.TRUNC_TO_YEAR(), Dates.TRUNC_YEAR);
    return apply(Objects.requireNonNull(byLevel.get(level)), date);
  }

  static UTF8String name(Expression argument, Expression function) {
    if (argument instanceof Literal literal && literal.value() instanceof UTF8String name) {
      return name;
    }
    throw Translator.noKernel(function, " unless its unit, day or zone is a constant");
  }
}
