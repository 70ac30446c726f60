package dev.kindling.connect;

import dev.kindling.operator.OperatorRules;
import dev.kindling.plan.PlanReport;
import dev.kindling.spark.Mode;
import dev.kindling.spark.QueryMode;
import dev.kindling.spark.Scala;
import dev.kindling.spark.Settings;
import java.util.List;
import org.apache.spark.connect.proto.Relation;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation$;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connect.planner.SparkConnectPlanner;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.internal.SessionState;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/** The rows of a {@code Report}. */
final class Reports {
  private static final StructType SCHEMA =
      StructType.fromDDL(
          "operator string NOT NULL, hash string, shape string, expression string, reason string");

  private Reports() {}

  static LogicalPlan of(Relation input, SparkConnectPlanner planner) {
    List<Row> rows = report(input, planner).entries().stream().map(Reports::row).toList();
    var columns = LocalRelation$.MODULE$.apply(SCHEMA).output();
    return LocalRelation.fromExternalRows(columns, Scala.seq(rows));
  }

  private static PlanReport report(Relation input, SparkConnectPlanner planner) {
    SessionState state = planner.session().sessionState();
    try (var _ = QueryMode.enter(Survey.of(input).mode())) {
      // A planner with no execution, or the input's observations would count as this query's.
      LogicalPlan logical =
          new SparkConnectPlanner(planner.sessionHolder(), Option.empty()).transformRelation(input);
      // Planning in require mode would throw at the very declines that are asked for.
      if (Settings.mode(state.conf()) == Mode.REQUIRE) {
        QueryMode.set(Mode.AUTO);
      }
      return OperatorRules.PLANNER.report(
          state.executePlan(logical, CommandExecutionMode.SKIP()).executedPlan());
    }
  }

  private static Row row(PlanReport.Entry entry) {
    return RowFactory.create(
        entry.operator(), entry.hash(), entry.shape(), entry.expression(), entry.reason());
  }
}
