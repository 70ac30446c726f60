package dev.kindling;

import dev.kindling.floor.OneJobStrategy;
import dev.kindling.parquet.ParquetRule;
import dev.kindling.plan.KernelRule;
import dev.kindling.plan.LiftMarks;
import dev.kindling.shuffle.ShuffleRule;
import dev.kindling.slots.SlotRule;
import dev.kindling.status.StatusFunctions;
import org.apache.spark.sql.SparkSessionExtensions;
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
    // Spark runs these three in reverse, so slots are made while a shuffle is still Spark's own.
    extensions.injectColumnar(_ -> new ShuffleRule());
    extensions.injectColumnar(_ -> new SlotRule());
    extensions.injectColumnar(_ -> new ParquetRule());
    extensions.injectPlannerStrategy(OneJobStrategy::new);
    return BoxedUnit.UNIT;
  }
}
