package dev.kindling.status;

import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;

/**
 * The task time of one query's stages. Spark does not say which operators a stage ran, but it does
 * say whose metrics the stage changed.
 */
final class StageTimes {
  private record Stage(Set<Object> metrics, long taskMillis) {}

  private final List<Stage> stages = new ArrayList<>();

  void add(StageInfo stage) {
    if (stage.taskMetrics() != null) {
      Set<Object> metrics = Set.copyOf(Scala.list(stage.accumulables().keySet().toSeq()));
      stages.add(new Stage(metrics, stage.taskMetrics().executorRunTime()));
    }
  }

  /** The time of the stages that ran any of these operators. */
  long taskMillis(List<SparkPlan> operators) {
    Set<Object> metrics = new HashSet<>();
    operators.forEach(operator -> addMetrics(operator, metrics));
    return stages.stream()
        .filter(stage -> !Collections.disjoint(metrics, stage.metrics()))
        .mapToLong(Stage::taskMillis)
        .sum();
  }

  /** An operator that has no metrics, such as a projection, runs where its input is read. */
  private static void addMetrics(SparkPlan operator, Set<Object> ids) {
    if (operator instanceof QueryStageExec stage) {
      addMetrics(stage.plan(), ids);
    } else if (operator.metrics().isEmpty() || operator instanceof AQEShuffleReadExec) {
      Scala.list(operator.children()).forEach(child -> addMetrics(child, ids));
    } else {
      operator.metrics().values().foreach(metric -> ids.add(metric.id()));
    }
  }
}
