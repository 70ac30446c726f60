package dev.kindling.operator.expand;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.testing.LocalSpark;
import dev.kindling.testing.Outcome;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExpandTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM (SELECT id, nullif(id % 3, 1) AS a, -id AS b, id * 2 AS c FROM range(0,"
            + " 1500, 1, 2)) UNPIVOT INCLUDE NULLS (v FOR name IN (a, b, c))",
        "SELECT window(timestamp_seconds(id * 100), '10 minutes', '5 minutes').start, id FROM"
            + " range(0, 700, 1, 1)",
        "SELECT sum(v), last(name) FROM (SELECT id / 7 AS a, id * 1e9 AS b FROM range(0, 1500, 1,"
            + " 1)) UNPIVOT (v FOR name IN (b, a))"
      })
  void aRowsProjectionsFollowEachOther(String sql) {
    Outcome outcome = Outcome.of(LocalSpark.session("spark.kindling.tier=fused"), sql);
    outcome.assertSameInOrderAs(Outcome.of(LocalSpark.stock(), sql), sql);
    assertThat(outcome.plan().toString()).contains("KindlingExpand");
  }
}
