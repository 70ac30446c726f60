package dev.kindling.bench.engines;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnswerTest {
  private static final String UNSORTED = "SELECT a FROM t";

  @Test
  void anOrderThatNobodyAskedForAndTheTypesOfEnginesDoNotCount() {
    Answer spark = column(1, new BigDecimal("2.50"), 19_000, "a", null);
    Answer other = column(null, "a", LocalDate.ofEpochDay(19_000), new BigDecimal("2.5"), 1L);

    assertThat(spark.differenceFrom(other, UNSORTED)).isEmpty();
  }

  @Test
  void aMissingRepeatedOrChangedRowIsADifference() {
    assertThat(column(1, 2).differenceFrom(column(1), UNSORTED)).hasValue("2 rows against 1");
    assertThat(column(1, 1, 2).differenceFrom(column(1, 2, 2), UNSORTED)).isPresent();
    assertThat(column(0, 1).differenceFrom(column(null, 1), UNSORTED)).isPresent();
    assertThat(column("1").differenceFrom(column(1), UNSORTED)).isPresent();
  }

  @Test
  void onlyADoubleAgainstADecimalMayBeRounded() {
    BigDecimal third = new BigDecimal("0.333333");

    assertThat(column(1 / 3.0).differenceFrom(column(third), UNSORTED)).isEmpty();
    assertThat(column(0.33334).differenceFrom(column(third), UNSORTED)).isPresent();
    assertThat(column(1.0).differenceFrom(column(Math.nextUp(1.0)), UNSORTED)).isPresent();
    assertThat(column(new BigDecimal("0.3333331")).differenceFrom(column(third), UNSORTED))
        .isPresent();
  }

  @Test
  void aFloatingSumMayBeRoundedToo() {
    String sql = "SELECT sum(a) FROM t";

    assertThat(column(1.0).differenceFrom(column(Math.nextUp(1.0)), sql)).isEmpty();
    assertThat(column(1.0).differenceFrom(column(1.000001), sql)).isPresent();
  }

  /** Each is held against the rows 1a, 1b and 2c. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SELECT * FROM t ORDER BY K | 1b 1a 2c | true",
        "SELECT * FROM t ORDER BY K | 1a 2c 1b | false",
        "SELECT * FROM t ORDER BY 1, 2 | 1b 1a 2c | false",
        "SELECT t.x AS k, max(y) AS v FROM t GROUP BY 1 ORDER BY t.x, max(y) | 1b 1a 2c | false",
        "WITH u AS (TABLE t) SELECT * FROM u ORDER BY k LIMIT 3 | 1b 1a 2d | true",
        "SELECT * FROM t ORDER BY k LIMIT 3 | 1a 1d 2c | false",
        "SELECT * FROM t ORDER BY k LIMIT 3 | 1a 1b 3c | false",
        "SELECT * FROM t ORDER BY k LIMIT 4 | 1a 1b 2d | false",
        "SELECT k, v FROM t ORDER BY k, hidden LIMIT 3 | 1a 1b 2d | false"
      })
  void rowsMayMoveOnlyAmongTies(String sql, String rows, boolean right) {
    assertThat(pairs(rows).differenceFrom(pairs("1a 1b 2c"), sql).isEmpty()).isEqualTo(right);
  }

  private static Answer pairs(String rows) {
    return new Answer(
        List.of("k", "v"),
        Arrays.stream(rows.split(" ", -1))
            .map(row -> List.of(Answer.Cell.of(row.charAt(0)), Answer.Cell.of(row.charAt(1))))
            .toList());
  }

  private static Answer column(Object... values) {
    return new Answer(
        List.of("a"), Arrays.stream(values).map(it -> List.of(Answer.Cell.of(it))).toList());
  }
}
