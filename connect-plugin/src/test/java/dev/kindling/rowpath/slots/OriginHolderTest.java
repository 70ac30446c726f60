package dev.kindling.rowpath.slots;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.spark.Scala;
import dev.kindling.testing.Answer;
import dev.kindling.testing.LocalSpark;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.MutableProjection;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OriginHolderTest {
  @ParameterizedTest
  @ValueSource(strings = {"INTERVAL '100' YEAR / id", "INTERVAL '3' DAY / (id * :factor)"})
  void anExecutorsCodeQuotesTheQuery(String division) {
    var query =
        LocalSpark.stock().sql("SELECT " + division + " FROM range(3)", Map.of("factor", 2));
    var project = (Project) query.queryExecution().optimizedPlan();
    Expression held = OriginHolder.in((Expression) project.projectList().head());
    var shipped = (Expression) SerializationUtils.roundtrip((Serializable) held);

    var code =
        MutableProjection.create(Scala.seq(List.of(Slots.in(shipped))), project.child().output());
    assertThatThrownBy(() -> code.apply(new GenericInternalRow(new Object[] {0L})))
        .hasMessageContaining("== SQL (line 1, position 8) ==");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT INTERVAL '100' YEAR / id FROM range(3)",
        "SELECT INTERVAL '100' DAY / (id % 2), id * 3 % 7 FROM range(3)",
        "SELECT INTERVAL '100' YEAR / l FROM t"
      })
  void kernelsAndSlotsKeepTheQuote(String query) {
    assertThat(Answer.of(Fixture.slotted(), query))
        .isEqualTo(Answer.of(Fixture.stock(), query))
        .anyMatch(line -> line.contains("== SQL (line 1, position 8) =="));
  }
}
