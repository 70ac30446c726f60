package dev.kindling.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.kernels.Engine;
import dev.kindling.operator.OperatorRules;
import dev.kindling.plan.PlanReport;
import dev.kindling.testing.LocalSpark;
import dev.kindling.testing.Outcome;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

final class OutsizeTest {
  @ParameterizedTest
  @EnumSource(names = "AGGREGATES", mode = EnumSource.Mode.EXCLUDE)
  void anOutsizeQueryRunsOnKernelsOrIsDeclinedWithItsLimit(Outsize kind) throws Exception {
    Outsize.onDeepStack(() -> check(kind));
  }

  /** Gives the reasons for declining. */
  static List<String> check(Outsize kind) {
    Outcome expected = Outcome.of(() -> kind.query(LocalSpark.stock(), kind.size));
    assertThat(expected.rows()).as(expected.error()).isNotEmpty();
    long before = Engine.shared().stats().get("rows_fused");
    Dataset<Row> query = kind.query(LocalSpark.session("spark.kindling.tier=fused"), kind.size);
    Outcome.of(() -> query).assertSameAs(expected, kind.name());

    List<String> reasons =
        OperatorRules.PLANNER.report(query.queryExecution().executedPlan()).entries().stream()
            .map(PlanReport.Entry::reason)
            .filter(reason -> reason != null)
            .toList();
    if (reasons.isEmpty()) {
      assertThat(Engine.shared().stats().get("rows_fused")).isGreaterThan(before);
    } else {
      assertThat(reasons).allMatch(reason -> reason.matches(".*(more than|limit is) \\d+.*"));
    }
    return reasons;
  }
}
