package dev.kindling;

import dev.kindling.floor.OneJobStrategy;
import dev.kindling.parquet.ParquetRule;
import dev.kindling.plan.KernelRule;
import dev.kindling.plan.LiftMarks;
import dev.kindling.rowpath.shuffle.ShuffleRule;
import dev.kindling.rowpath.slots.SlotRule;
import dev.kindling.status.StatusFunctions;
import dev.kindling.support.Mode;
import dev.kindling.support.Settings;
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
    extensions.injectQueryStagePrepRule(_ -> new KernelRule());
    extensions.injectColumnar(_ -> KernelRule.beforeTransitions());
    extensions.injectPlannerStrategy(_ -> new LiftMarks());
    StatusFunctions.install(extensions);
    // Spark runs these two in reverse.
    extensions.injectColumnar(_ -> new RowPathRule());
    extensions.injectColumnar(_ -> new ParquetRule());
    extensions.injectPlannerStrategy(OneJobStrategy::new);
    return BoxedUnit.UNIT;
  }

  /** Speeds up the operators that stay in Spark. */
  private static final class RowPathRule extends ColumnarRule {
    @Override
    public Rule<SparkPlan> postColumnarTransitions() {
      return new Rule<>() {
        @Override
        public SparkPlan apply(SparkPlan plan) {
          return Settings.mode(conf()) == Mode.OFF
              ? plan
              : ShuffleRule.rewrite(SlotRule.rewrite(plan));
        }
      };
    }
  }
}
