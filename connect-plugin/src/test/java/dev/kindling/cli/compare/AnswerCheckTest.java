package dev.kindling.cli.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.cli.compare.QueryVerdict.Kind;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.execution.SparkSqlParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnswerCheckTest {
  /** A row is a letter for the column k, then a number for x. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT k, x FROM t                             | a1 b2    | b2 a1            | SAME
          SELECT k, x FROM t                             | a1 a1 b2 | a1 b2 b2         | DIFFERENT
          SELECT k, x FROM t                             | a1 b2    | a1               | DIFFERENT
          SELECT k, x FROM t                             | aNaN     | aNaN             | SAME
          SELECT k, x FROM t                             | a0.0     | a-0.0            | DIFFERENT
          SELECT k, x FROM t                             | a0.3     | a0.3000000000001 | DIFFERENT
          SELECT k, sum(x) FROM t GROUP BY k             | a0.3     | a0.3000000000001 | ROUNDING
          SELECT k, sum(x) FROM t GROUP BY k             | a0.3     | a0.3001          | DIFFERENT
          SELECT k, sum(x) FROM t GROUP BY k             | a1e300   | aInfinity        | DIFFERENT
          SELECT k, round(sum(x), 2) FROM t GROUP BY k   | a7.2     | a7.19            | ROUNDING
          SELECT k, round(sum(x), 2) FROM t GROUP BY k   | a7.2     | a7.18            | DIFFERENT
          SELECT k, round(avg(x), 4) FROM t GROUP BY k   | a0.0     | a1.0             | DIFFERENT
          SELECT k, round(avg(x)) FROM t GROUP BY k      | a0.0     | a1.0             | ROUNDING
          SELECT k, x FROM t ORDER BY y LIMIT 2          | a1 b2    | c3 d4            | UNCHECKED
          SELECT k, x FROM t ORDER BY x                  | a1 b2    | b2 a1            | DIFFERENT
          SELECT k, t.x FROM t ORDER BY t.x              | a1 b1    | b1 a1            | SAME
          SELECT k, x + 1 FROM t ORDER BY x + 1          | a1 b2    | b2 a1            | DIFFERENT
          SELECT k, x FROM t LIMIT 2                     | a1 b2    | c3 a1            | LIMIT
          SELECT k, x FROM t LIMIT 3                     | a1 b2    | c3 a1            | DIFFERENT
          SELECT k, x FROM t ORDER BY 2 LIMIT 2          | a1 b2    | a1 c2            | LIMIT
          SELECT k, x FROM t ORDER BY 2 LIMIT 2          | a1 b2    | c1 b2            | DIFFERENT
          SELECT k, x FROM t ORDER BY 2 LIMIT 2          | a1 b2    | a1 b3            | DIFFERENT
          SELECT k, x FROM t ORDER BY 2 LIMIT 3 OFFSET 1 | a1 b2    | c1 b2            | LIMIT
          SELECT k, first(x) FROM t GROUP BY k           | a1       | a2               | UNCHECKED
          """)
  void aDifferenceIsWrongUnlessTheQueryAllowsIt(String sql, String off, String on, Kind kind) {
    assertThat(check(sql, "").ofRows(rows(off), rows(on)).kind()).isEqualTo(kind);
  }

  @Test
  void whatAViewHoldsCountsToo() {
    AnswerCheck check = check("SELECT k, x FROM v", "View (`v`)\n+- GlobalLimit 1\n");
    assertThat(check.ofRows(rows("a1"), rows("b2")).note()).contains("a LIMIT or OFFSET inside");
  }

  @Test
  void checksumsAllowRoundingOnlyInTheFloatingColumnsOfASum() {
    Checksum off = new Checksum(9, 1, List.of(5, 0.3));
    Checksum rounded = new Checksum(9, 2, List.of(5, 0.1 + 0.2));
    AnswerCheck sum = check("SELECT k, sum(x) FROM t GROUP BY k", "");

    assertThat(sum.ofChecksums(off, rounded).kind()).isEqualTo(Kind.ROUNDING);
    assertThat(sum.ofChecksums(off, new Checksum(9, 2, List.of(6, 0.3))).same()).isFalse();
    assertThat(check("SELECT k, x FROM t", "").ofChecksums(off, rounded).same()).isFalse();
  }

  private static AnswerCheck check(String sql, String plan) {
    var order = ResultOrder.of(new SparkSqlParser().parsePlan(sql), List.of("k", "x"));
    return new AnswerCheck(order, sql, plan);
  }

  private static List<List<?>> rows(String text) {
    return Stream.of(text.split(" ", -1))
        .<List<?>>map(row -> List.of(row.substring(0, 1), Double.valueOf(row.substring(1))))
        .toList();
  }
}
