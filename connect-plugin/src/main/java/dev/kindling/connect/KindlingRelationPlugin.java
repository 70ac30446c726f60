package dev.kindling.connect;

import dev.kindling.connect.KindlingMessage.OnKernel;
import dev.kindling.connect.KindlingMessage.Report;
import dev.kindling.connect.KindlingMessage.Route;
import dev.kindling.spark.Mode;
import dev.kindling.spark.QueryMode;
import dev.kindling.spark.Scala;
import dev.kindling.spark.Settings;
import java.util.List;
import java.util.Optional;
import org.apache.spark.connect.proto.Relation;
import org.apache.spark.sql.catalyst.analysis.UnresolvedStar;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.connect.planner.SparkConnectPlanner;
import org.apache.spark.sql.connect.plugin.RelationPlugin;
import org.apache.spark.sql.connect.service.ExecuteHolder;
import org.sparkproject.connect.protobuf.Any;
import scala.Option;

/** Plans the relations of {@code kindling.proto}. */
public final class KindlingRelationPlugin implements RelationPlugin {
  @Override
  public Optional<LogicalPlan> transform(byte[] relation, SparkConnectPlanner planner) {
    Any extension = Wire.extension(relation);
    return Wire.open(
        extension,
        message ->
            switch (message) {
              case Route route -> route(route, extension, planner);
              case Report report -> Reports.of(report.input(), planner);
              case OnKernel _ ->
                  throw new IllegalArgumentException(
                      "Kindling's OnKernel is an expression, but was sent as a relation");
            });
  }

  private static LogicalPlan route(Route route, Any extension, SparkConnectPlanner planner) {
    // An execution has a thread of its own. An analysis borrows one, whose mode the interceptor
    // sets and restores.
    ExecuteHolder execution = Scala.orNull(planner.executeHolderOpt());
    if (execution != null) {
      // Fixed from here on, so that a change of the session's mode cannot reach the stages that
      // adaptive execution plans later.
      Mode named = route.mode();
      QueryMode.set(named != null ? named : Settings.mode(planner.session().sessionState().conf()));
      if (standsForRoot(extension, execution)) {
        return planner.transformRelation(route.input(), /* cachePlan= */ true);
      }
    }
    // Spark tags the result with the route's plan id, which must not replace the input's. The
    // optimizer removes this projection.
    return new Project(
        Scala.seq(List.of(new UnresolvedStar(Option.empty()))),
        planner.transformRelation(route.input()));
  }

  /** Whether the input is the client's whole query, to be planned as if it had come bare. */
  private static boolean standsForRoot(Any extension, ExecuteHolder execution) {
    Relation root = execution.request().getPlan().getRoot();
    return !root.getCommon().hasPlanId() && root.getExtension().equals(extension);
  }
}
