package dev.kindling.rowpath.slots;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.testing.Answer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import org.apache.spark.sql.classic.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In these queries {@code #} is the value that changes, from 11 up. */
class NewValueTest {
  private static final int FIRST = 11;

  private final SparkSession stock = Fixture.stock();
  private final SparkSession slotted = Fixture.slotted();

  @ParameterizedTest
  @ValueSource(
      strings = {
        // Each type, in a filter and in a projection.
        """
        SELECT # % 2 = 0, #Y, #S, #, #L, #.5F, #.5D, DATE'20#-01-01', TIME'00:#:00',
          TIMESTAMP'1970-01-01 00:00:#', TIMESTAMP_NTZ'1970-01-01 00:00:#',
          INTERVAL '#' MONTH, INTERVAL '#' DAY, i FROM t
        WHERE b > #Y AND s > #S AND i > # AND l > #L AND f > #.5F AND x < #.5D
          AND d < DATE'21#-01-01' AND tm > TIME'00:#:00' AND ts > TIMESTAMP'1970-01-01 00:00:#'
          AND ntz > TIMESTAMP_NTZ'1970-01-01 00:00:#' AND ym > INTERVAL '#' MONTH
          AND dt > INTERVAL '#' DAY
        """,
        "SELECT i FROM t WHERE i IN (#, #1, 7) OR n IN (#, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, NULL)",
        "SELECT i % #, sum(l + #) + # FROM t GROUP BY 1 HAVING min(i) < #",
        "SELECT /*+ MERGE(b) */ a.i FROM t a JOIN t b ON a.i + # = b.i - # AND a.l + b.l > #",
        "SELECT i FROM t SORT BY i % #, l + #",
        "SELECT sum(i + #) OVER (PARTITION BY i % # ORDER BY l RANGE # PRECEDING) FROM t",
      })
  void twentyNewValuesCompileNothing(String query) {
    assertCompilesOnce(query, 20);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        """
        SELECT n / #, n div #, n % #, pmod(n, -#), b % #Y, x % #, l & #, shiftleft(i, #),
          CASE WHEN i < # THEN #0 WHEN i < #0 THEN # END, coalesce(n, #), nvl2(n, #, 1),
          nullif(i, #), i BETWEEN # AND #0, substr(text, #, #), date_add(d, #), try_add(i, #),
          array(i, #), named_struct('a', #, 'b', i), transform(array(i), v -> v + #),
          l IN (#0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10), b IN (#, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0) FROM t
        """,
        "SELECT sum(i + #), avg(x * #), count(*) FILTER (WHERE i > #), max(i) + # FROM t",
        "SELECT i % #, sum(l + #), count(DISTINCT n + #) FROM t GROUP BY 1",
        "SELECT g, max(substr(text, #)), size(collect_list(i + #)) FROM t GROUP BY g",
        "SELECT g + #, z, sum(i) FROM t GROUP BY ROLLUP(g + #, z)",
        "SELECT /*+ BROADCAST(b) */ a.i FROM t a JOIN t b ON a.i + # = b.i - # AND a.l + b.l > #",
        "SELECT /*+ SHUFFLE_HASH(b) */ a.i FROM t a FULL JOIN t b ON a.i + # = b.i AND a.l > b.g +"
            + " #",
        "SELECT a.i FROM t a LEFT JOIN t b ON a.i + # < b.g",
        "SELECT i FROM t ORDER BY i % #, l + #",
        "SELECT i + # FROM t ORDER BY i % #, l LIMIT #",
        "SELECT lag(i + #, #) OVER (ORDER BY l), ntile(#) OVER (ORDER BY i) FROM t",
        "SELECT avg(l) OVER (ORDER BY l ROWS # PRECEDING) FROM t",
        "SELECT count(i) FROM (SELECT i FROM t LIMIT #)",
        "SELECT sum(id) FROM (SELECT id FROM range(0, 100, 1, 1) LIMIT # OFFSET #)",
        "SELECT id FROM range(#, #00, 3, #)",
        "SELECT i FROM t WHERE i > (SELECT max(l) FROM t WHERE i < #)",
        "SELECT explode(array(i, #)) FROM t UNION ALL SELECT i + # FROM t",
      })
  void norDoTheOtherFormsOfThoseOperators(String query) {
    assertCompilesOnce(query, 2);
  }

  private void assertCompilesOnce(String query, int newValues) {
    assertCompilesOnce(newValues, value -> Answer.of(slotted, query.replace("#", "" + value)));

    String last = query.replace("#", "" + (FIRST + newValues));
    assertThat(Answer.of(slotted, last))
        .isNotEmpty()
        .noneMatch(row -> row.startsWith("raises"))
        .isEqualTo(Answer.of(stock, last));
  }

  @Test
  void aCachedTablesBatchFilterCompilesNothing() {
    var table = slotted.sql("SELECT i, text FROM t").cache();
    try {
      assertCompilesOnce(
          20,
          value ->
              assertThat(table.where("i = " + value).collectAsList())
                  .hasToString("[[%1$d,%1$d]]".formatted(value)));
    } finally {
      table.unpersist();
    }
  }

  @Test
  void codeOutsideWholeStagesHasSlotsToo() {
    var session = Fixture.slotted("spark.sql.codegen.wholeStage=false");
    String query = "SELECT n % #, sum(i + #) FROM t WHERE l > # GROUP BY 1";
    assertCompilesOnce(2, value -> Answer.of(session, query.replace("#", "" + value)));
  }

  @Test
  void parametersAreSlots() {
    assertCompilesOnce(
        20,
        value -> {
          var named = slotted.sql("SELECT i FROM t WHERE i < :n", Map.of("n", value));
          var positional = slotted.sql("SELECT i FROM t WHERE l < ?", new Object[] {value});
          assertThat(List.of(named.collectAsList(), positional.collectAsList()))
              .allMatch(rows -> rows.size() == value);
        });
  }

  @Test
  void theCurrentTimeIsASlot() {
    String query = "SELECT current_timestamp(), current_date() FROM t WHERE ts < now()";
    assertCompilesOnce(20, _ -> assertThat(Answer.of(slotted, query)).hasSize(200));
  }

  @Test
  void theCurrentDateIsASlot() {
    // These zones are 25 hours apart, so they never have the same date.
    List<String> zones = List.of("Pacific/Kiritimati", "Pacific/Pago_Pago");
    List<List<String>> answers = new ArrayList<>();
    assertCompilesOnce(
        1,
        value -> {
          slotted.conf().set("spark.sql.session.timeZone", zones.get(value - FIRST));
          answers.add(Answer.of(slotted, "SELECT datediff(current_date(), d) FROM t"));
        });
    assertThat(answers.getFirst()).hasSize(200).isNotEqualTo(answers.getLast());
  }

  @Test
  void modeOffStillCompilesEachValue() {
    Answer.of(stock, "SELECT i FROM t WHERE i = 1234");
    long before = Fixture.compiled();
    Answer.of(stock, "SELECT i FROM t WHERE i = 1235");
    assertThat(Fixture.compiled()).isGreaterThan(before);
  }

  private static void assertCompilesOnce(int newValues, IntConsumer query) {
    query.accept(FIRST);
    long before = Fixture.compiled();
    for (int value = FIRST + 1; value <= FIRST + newValues; value++) {
      query.accept(value);
    }
    assertThat(Fixture.compiled() - before).as("classes compiled").isZero();
  }
}
