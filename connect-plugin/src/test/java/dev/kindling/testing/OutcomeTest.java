package dev.kindling.testing;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.spark.sql.classic.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The oracle itself: it must refuse wrong answers, and accept all right ones. */
final class OutcomeTest {
  private static final String ROWS = "VALUES (1, 'a'), (1, 'b'), (2, 'c'), (2, 'd') t(k, v)";

  private final SparkSession stock = LocalSpark.stock();

  @ParameterizedTest
  @CsvSource({
    "'', dcba, true",
    "'', abcc, false",
    "ORDER BY k, badc, true",
    "ORDER BY k, acbd, false",
    "ORDER BY v DESC, abcd, false",
    "ORDER BY k LIMIT 3, bad, true",
    "ORDER BY k LIMIT 3, acd, false",
    "ORDER BY k LIMIT 2 OFFSET 1, ad, true",
    "ORDER BY k LIMIT 2 OFFSET 1, cd, false",
    "LIMIT 2, cd, false",
    "GROUP BY v LIMIT 2, cd, true",
    "GROUP BY v LIMIT 2, cc, false"
  })
  void rowsMayMoveOnlyAmongTies(String clauses, String letters, boolean right) {
    Outcome expected = Outcome.of(stock, "SELECT v FROM " + ROWS + " " + clauses);
    String rows = letters.replaceAll("\\w", ", ('$0')").substring(1);
    Outcome given = Outcome.of(stock, "SELECT v FROM VALUES " + rows + " t(v)");

    assertThat(given.differenceFrom(expected).isEmpty()).isEqualTo(right);
  }

  @ParameterizedTest
  @CsvSource({"k, 1e-12, false", "DISTINCT k, 1e-12, true", "DISTINCT k, 1e-6, false"})
  void onlyASumOverRowsInFreeOrderMayBeRounded(String select, String error, boolean right) {
    String sql = "SELECT sum(k / 3) + %s AS n FROM (SELECT " + select + " FROM " + ROWS + ")";
    Outcome expected = Outcome.of(stock, sql.formatted("0d"));
    Outcome given = Outcome.of(stock, sql.formatted(error));

    assertThat(given.differenceFrom(expected).isEmpty()).isEqualTo(right);
  }

  @Test
  void anErrorMustPointAtTheSameExpression() {
    Outcome first = Outcome.of(stock, "SELECT 1 div id, 2 div 1 FROM range(1)");
    Outcome second = Outcome.of(stock, "SELECT 1 div 1, 2 div id FROM range(1)");

    assertThat(first.error()).isEqualTo(second.error()).isEqualTo("DIVIDE_BY_ZERO");
    assertThat(first.differenceFrom(second).orElseThrow()).contains("1 div id", "2 div id");
  }

  @Test
  void anAnswerKeepsTheOrderOfItsKeysAndSortsTies() {
    assertThat(Answer.of(stock, "SELECT * FROM " + ROWS + " ORDER BY k DESC"))
        .containsExactly("[2,c]", "[2,d]", "[1,a]", "[1,b]");
  }
}
