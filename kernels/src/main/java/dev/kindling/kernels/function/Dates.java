package dev.kindling.kernels.function;

import static dev.kindling.kernels.data.Lane.INT;
import static dev.kindling.kernels.function.Formula.on;
import static dev.kindling.kernels.function.Reciprocal.divide;
import static dev.kindling.kernels.function.Reciprocal.remainder;

import dev.kindling.kernels.function.Formula.Result;
import dev.kindling.kernels.lanes.Value;
import java.util.function.UnaryOperator;

/**
 * Functions of dates, which are days since 1970, and of year-month intervals, which are months.
 * Outside the range of {@link CivilDate}, Spark evaluates the row.
 */
public final class Dates {
  static final Family FAMILY = new Family();

  public static final Function YEAR = field("year", d -> CivilDate.of(d).year());
  public static final Function MONTH = field("month", d -> CivilDate.of(d).month().add(1));
  public static final Function DAY = field("day", d -> CivilDate.of(d).day().add(1));

  /** A result too far off raises in Spark; the formula is unsure long before that. */
  public static final Fallible ADD_MONTHS =
      FAMILY.fallible(
          "add_months",
          12,
          on(2, INT),
          a -> {
            CivilDate date = CivilDate.of(a[0]);
            Value months = date.months().add(a[1]);
            return Result.of(
                    CivilDate.startOf(months).add(date.day().min(CivilDate.lastDayOf(months))))
                .unsureIf(CivilDate.outside(a[0]))
                .unsureIf(months.exceeds(CivilDate.MONTH_BITS));
          });

  public static final Function LAST_DAY =
      field(
          "last_day",
          d -> {
            CivilDate date = CivilDate.of(d);
            return d.sub(date.day()).add(date.lastDay());
          });

  public static final Function TRUNC_MONTH =
      field("trunc_month", d -> d.sub(CivilDate.of(d).day()));
  public static final Function TRUNC_YEAR =
      field("trunc_year", d -> d.sub(CivilDate.of(d).dayOfYear()));
  public static final Function TRUNC_WEEK = field("trunc_week", d -> d.sub(CivilDate.weekday(d)));

  public static final Fallible TRUNC_QUARTER =
      FAMILY.fallible(
          "trunc_quarter",
          12,
          on(1, INT),
          a -> {
            CivilDate date = CivilDate.of(a[0]);
            Value months = date.months().sub(remainder(date.month(), 3, 11));
            return Result.of(CivilDate.startOf(months))
                .unsureIf(CivilDate.outside(a[0]))
                .unsureIf(months.exceeds(CivilDate.MONTH_BITS));
          });

  public static final Function QUARTER =
      field("quarter", d -> divide(CivilDate.of(d).month(), 3, 11).add(1));

  /** 1 for Sunday. */
  public static final Function DAY_OF_WEEK =
      field(
          "day_of_week",
          d -> CivilDate.weekday(d).eq(6).choose(d.of(1), CivilDate.weekday(d).add(2)));

  /** 0 for Monday. */
  public static final Function WEEKDAY = field("weekday", CivilDate::weekday);

  public static final Function DAY_OF_YEAR =
      field("day_of_year", d -> CivilDate.of(d).dayOfYear().add(1));

  public static final Function WEEK_OF_YEAR =
      ofThursday("week_of_year", d -> divide(CivilDate.of(d).dayOfYear(), 7, 365).add(1));

  public static final Function YEAR_OF_WEEK =
      ofThursday("year_of_week", d -> CivilDate.of(d).year());

  /** The first later date with a weekday, 0 for Monday. */
  public static final Function NEXT_DAY =
      FAMILY.total(
          "next_day",
          4,
          on(2, INT),
          a -> {
            Value ahead = a[1].sub(CivilDate.weekday(a[0]));
            return Result.of(a[0].add(ahead).add(ahead.sub(1).sign().and(7)))
                .unsureIf(CivilDate.outside(a[0]));
          });

  public static final Fallible MAKE_DATE =
      FAMILY.fallible(
          "make_date",
          10,
          on(3, INT),
          a -> {
            // From -4799, whose January is month 10, for 2^14 years: well within the months.
            Value years = a[0].sub(CivilDate.FIRST_YEAR + 1);
            Value months = years.mul(12).add(a[1]).add(9);
            Value day = a[2].sub(1);
            return Result.of(CivilDate.startOf(months).add(day))
                .invalidIf(a[1].lt(1).or(a[1].gt(12)))
                .invalidIf(a[2].lt(1).or(CivilDate.lastDayOf(months).lt(day)))
                .unsureIf(years.exceeds(14));
          });

  /** Years and months as an interval. */
  public static final Fallible MAKE_INTERVAL =
      FAMILY.fallible(
          "make_ym_interval",
          2,
          on(2, INT),
          a ->
              Integers.add(a[0].mul(12), a[1])
                  .invalidIf(a[0].lt(Integer.MIN_VALUE / 12).or(a[0].gt(Integer.MAX_VALUE / 12))));

  private Dates() {}

  private static Function field(String name, UnaryOperator<Value> field) {
    return FAMILY.total(
        name, 7, on(1, INT), a -> Result.of(field.apply(a[0])).unsureIf(CivilDate.outside(a[0])));
  }

  /** An ISO week belongs to the year of its Thursday. */
  private static Function ofThursday(String name, UnaryOperator<Value> field) {
    return FAMILY.total(
        name,
        15,
        on(1, INT),
        a -> {
          Value thursday = a[0].sub(CivilDate.weekday(a[0])).add(3);
          return Result.of(field.apply(thursday))
              .unsureIf(CivilDate.outside(a[0]).or(CivilDate.outside(thursday)));
        });
  }
}
