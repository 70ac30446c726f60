package dev.kindling.kernels.function;

import static dev.kindling.kernels.Samples.DATE;
import static dev.kindling.kernels.shape.Term.apply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.kindling.kernels.Engine;
import dev.kindling.kernels.Kernel;
import dev.kindling.kernels.Tier;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.emit.Emitter;
import dev.kindling.kernels.shape.Term;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Test;

/** The date formulas against {@code java.time}, on every day that they claim. */
class DateRangeTest {
  private static final Engine ENGINE = new Engine(Emitter.preferred(), 100);
  private static final Term SECOND = new Term.Column(Lane.INT, 1);
  private static final Term THIRD = new Term.Column(Lane.INT, 2);
  private static final LocalDate ORIGIN = LocalDate.of(-4800, 3, 1);
  private static final int FIRST = (int) ORIGIN.toEpochDay();
  private static final int DAYS = 1 << 23;
  private static final int MONTHS = 1 << 18;
  private static final long NULL = Long.MIN_VALUE;

  private interface Expected {
    long of(int index, int output);
  }

  @Test
  void fieldsHoldOnEveryDay() {
    List<Term> terms = new ArrayList<>();
    Definitions.DATE_FIELDS.keySet().forEach(field -> terms.add(apply(field, DATE)));
    terms.add(apply(Dates.NEXT_DAY, DATE, SECOND));
    List<ToLongFunction<LocalDate>> fields = new ArrayList<>(Definitions.DATE_FIELDS.values());
    fields.add(date -> Definitions.nextDay(date, (int) (date.toEpochDay() - FIRST) / 8 % 7));
    LocalDate[] date = new LocalDate[1];
    // The last days' Thursday may be out of range; the test of the edges has those.
    sweep(
        terms,
        DAYS - 3,
        (i, output) -> {
          if (output == 0) {
            date[0] = LocalDate.ofEpochDay(FIRST + (long) i);
          }
          return fields.get(output).applyAsLong(date[0]);
        },
        i -> FIRST + i,
        i -> i / 8 % 7);
  }

  @Test
  void addMonthsReachesEveryMonthFromEveryMonthsEnd() {
    // The 1st, and the 28th to the 31st, of a January.
    int[] days = {0, 27, 28, 29, 30};
    int january1970 = (1970 + 4800) * 12 - 2;
    sweep(
        List.of(apply(Dates.ADD_MONTHS.raising(), DATE, SECOND)),
        MONTHS * days.length,
        (i, _) -> LocalDate.ofEpochDay(days[i % 5]).plusMonths(i / 5 - january1970).toEpochDay(),
        i -> days[i % 5],
        i -> i / 5 - january1970);
  }

  @Test
  void monthArithmeticHoldsOnEveryDay() {
    int start = (int) LocalDate.of(-4800, 4, 1).toEpochDay();
    sweep(
        List.of(
            apply(Dates.TRUNC_QUARTER.raising(), DATE),
            apply(Dates.ADD_MONTHS.raising(), DATE, Term.of(-1))),
        (int) ORIGIN.plusMonths(MONTHS).toEpochDay() - start,
        (i, output) -> {
          LocalDate date = LocalDate.ofEpochDay(start + (long) i);
          return output == 0 ? Definitions.quarterStart(date) : date.minusMonths(1).toEpochDay();
        },
        i -> start + i);
  }

  @Test
  void makeDateKnowsTheLengthOfEveryMonth() {
    int[] days = {0, 1, 28, 29, 30, 31, 32};
    IntUnaryOperator year = i -> i / 7 / 14 - 4799;
    IntUnaryOperator month = i -> i / 7 % 14;
    sweep(
        List.of(apply(Dates.MAKE_DATE.nulling(), DATE, SECOND, THIRD)),
        (1 << 14) * 14 * 7,
        (i, _) -> {
          if (month.applyAsInt(i) % 13 == 0) {
            return NULL;
          }
          YearMonth of = YearMonth.of(year.applyAsInt(i), month.applyAsInt(i));
          return of.isValidDay(days[i % 7]) ? of.atDay(days[i % 7]).toEpochDay() : NULL;
        },
        year,
        month,
        i -> days[i % 7]);
  }

  @Test
  void whatIsOutOfRangeIsFlagged() {
    Definitions.DATE_FIELDS.forEach(
        (function, field) -> {
          Term term = apply(function, DATE);
          for (long day : List.of(FIRST - 1, FIRST + DAYS, Integer.MIN_VALUE, Integer.MAX_VALUE)) {
            assertThat(stays(term, day)).as("%s of day %d", function, day).isFalse();
          }
          Kernel kernel = new Kernel(ENGINE, Tier.FUSED, Kernel.shape(term));
          for (long day = FIRST - 3L + DAYS; day < FIRST + DAYS; day++) {
            if (kernel.run(List.<Long[]>of(new Long[] {day}))) {
              assertThat(kernel.output(0, 0))
                  .isEqualTo(field.applyAsLong(LocalDate.ofEpochDay(day)));
            }
          }
        });
    Term addMonths = apply(Dates.ADD_MONTHS.nulling(), DATE, SECOND);
    for (long months : List.of(-1, MONTHS, Integer.MIN_VALUE, Integer.MAX_VALUE)) {
      assertThat(stays(addMonths, (long) FIRST, months)).isFalse();
    }
    assertThat(stays(addMonths, FIRST - 1L, 12L)).isFalse();
    assertThat(stays(apply(Dates.TRUNC_QUARTER.nulling(), DATE), (long) FIRST)).isFalse();
    Term makeDate = apply(Dates.MAKE_DATE.nulling(), DATE, SECOND, THIRD);
    assertThat(stays(makeDate, -4800L, 1L, 1L)).isFalse();
    assertThat(stays(makeDate, (1L << 14) - 4799, 1L, 1L)).isFalse();
  }

  private static boolean stays(Term term, Long... row) {
    return new Kernel(ENGINE, Tier.FUSED, Kernel.shape(term)).run(List.<Long[]>of(row));
  }

  private static void sweep(
      List<Term> terms, int count, Expected expected, IntUnaryOperator... in) {
    Kernel kernel = new Kernel(ENGINE, Tier.FUSED, Kernel.shape(terms.toArray(Term[]::new)));
    for (int start = 0; start < count; start += Block.ROWS) {
      int rows = Math.min(Block.ROWS, count - start);
      for (int source = 0; source < in.length; source++) {
        Column column = kernel.input(source);
        Arrays.fill(column.valid(), -1);
        for (int row = 0; row < rows; row++) {
          column.ints()[row] = in[source].applyAsInt(start + row);
        }
      }
      assertThat(kernel.run(rows)).as("the rows from %d stay on the kernel", start).isTrue();
      Column[] outputs = kernel.frame().outputs().toArray(Column[]::new);
      for (int row = 0; row < rows; row++) {
        for (int i = 0; i < outputs.length; i++) {
          long actual = Bits.get(outputs[i].valid(), row) ? outputs[i].ints()[row] : NULL;
          if (actual != expected.of(start + row, i)) {
            fail("output %d of row %d is %d", i, start + row, actual);
          }
        }
      }
    }
  }
}
