package dev.kindling;

import dev.kindling.onejob.OneJobPlanner;
import dev.kindling.operator.OperatorRules;
import dev.kindling.operator.join.SortMarks;
import dev.kindling.plan.LiftMarks;
import dev.kindling.rowpath.shuffle.ShuffleRule;
import dev.kindling.rowpath.slots.SlotRule;
import dev.kindling.source.parquet.ParquetRule;
import dev.kindling.spark.Mode;
import dev.kindling.spark.Settings;
import dev.kindling.status.StatusFunctions;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.SparkPlan;
import scala.Function1;
import scala.runtime.BoxedUnit;

/** Installs Kindling's rules and SQL functions in each session. {@link KindlingPlugin} names it. */
public final class KindlingExtensions implements Function1<SparkSessionExtensions, BoxedUnit> {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    extensions.injectPlannerStrategy(_ -> new LiftMarks());

    extensions.injectPlannerStrategy(_ -> new SortMarks());
    extensions.injectQueryStagePrepRule(_ -> new BeforeStages());
    extensions.injectColumnar(_ -> new Columnar());
    StatusFunctions.install(extensions);
    return BoxedUnit.UNIT;
  }

  private static final class BeforeStages extends Rule<SparkPlan> {
    @Override
    public SparkPlan apply(SparkPlan plan) {
      OperatorRules.PLANNER.beforeStages(plan);
      return plan;
    }
  }

  private static final class Columnar extends ColumnarRule {
    private static final OneJobPlanner ONE_JOB =
        new OneJobPlanner(OperatorRules.PLANNER, Columnar::lastRules);

    @Override
    public Rule<SparkPlan> preColumnarTransitions() {
      return new Rule<>() {
        @Override
        public SparkPlan apply(SparkPlan plan) {
          return OperatorRules.PLANNER.beforeTransitions(plan);
        }
      };
    }

    /**
     * Kindling's operators first, then its Parquet reader, and last what speeds up the operators
     * that stay.
     */
    @Override
    public Rule<SparkPlan> postColumnarTransitions() {
      return new Rule<>() {
        @Override
        public SparkPlan apply(SparkPlan plan) {
          SparkPlan oneJob = ONE_JOB.plan(plan);
          if (oneJob != null) {
            return oneJob;
          }
          SparkPlan planned = OperatorRules.PLANNER.rewrite(plan);
          return Settings.mode(conf()) == Mode.OFF ? planned : lastRules(planned);
        }
      };
    }

    private static SparkPlan lastRules(SparkPlan planned) {
      return ShuffleRule.rewrite(SlotRule.rewrite(ParquetRule.rewrite(planned)));
    }
  }
}
