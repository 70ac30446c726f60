package dev.kindling.bench.engines;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class AnswerTest {
  @Test
  void theOrderOfRowsAndTheTypesOfEnginesDoNotCount() {
    Answer spark = column(1, new BigDecimal("2.50"), 19_000, "a", null);
    Answer other = column(null, "a", LocalDate.ofEpochDay(19_000), new BigDecimal("2.5"), 1L);

    assertThat(spark.differenceFrom(other)).isEmpty();
  }

  @Test
  void aMissingRepeatedOrChangedRowIsADifference() {
    assertThat(column(1, 2).differenceFrom(column(1))).hasValue("2 rows against 1");
    assertThat(column(1, 1, 2).differenceFrom(column(1, 2, 2))).isPresent();
    assertThat(column(0, 1).differenceFrom(column(null, 1))).isPresent();
    assertThat(column("1").differenceFrom(column(1))).isPresent();
  }

  @Test
  void onlyADoubleAgainstADecimalMayBeRounded() {
    BigDecimal third = new BigDecimal("0.333333");

    assertThat(column(1 / 3.0).differenceFrom(column(third))).isEmpty();
    assertThat(column(0.33334).differenceFrom(column(third))).isPresent();
    assertThat(column(1.0).differenceFrom(column(Math.nextUp(1.0)))).isPresent();
    assertThat(column(new BigDecimal("0.3333331")).differenceFrom(column(third))).isPresent();
  }

  private static Answer column(Object... values) {
    return new Answer(Arrays.stream(values).map(it -> List.of(Answer.Cell.of(it))).toList());
  }
}
