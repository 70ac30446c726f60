package dev.kindling.warmup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.KindlingExtensions;
import dev.kindling.status.Reporter;
import dev.kindling.testing.LocalSpark;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkFirehoseListener;
import org.apache.spark.scheduler.SparkListenerBlockUpdated;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerExecutorMetricsUpdate;
import org.apache.spark.scheduler.SparkListenerUnpersistRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.execution.datasources.FileStatusCache;
import org.apache.spark.sql.execution.datasources.NoopCache$;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import scala.runtime.BoxedUnit;

class QueryWarmerTest {
  @Test
  @Timeout(120)
  void everyKindOfQueryIsPlannedAndNobodyHearsOfIt() throws Exception {
    SparkSession user = LocalSpark.session();
    SparkContext spark = user.sparkContext();
    AtomicInteger analysed = new AtomicInteger();
    SparkSessionExtensions extensions = new SparkSessionExtensions();
    var _ = new KindlingExtensions().apply(extensions);
    AtomicReference<SparkSession> own = new AtomicReference<>();
    extensions.injectCheckRule(
        session ->
            plan -> {
              own.set(session);
              if (plan.exists(SubqueryAlias.class::isInstance)) {
                analysed.incrementAndGet();
              }
              return BoxedUnit.UNIT;
            });
    List<SparkListenerEvent> heard = new CopyOnWriteArrayList<>();
    SparkFirehoseListener listener =
        new SparkFirehoseListener() {
          @Override
          public void onEvent(SparkListenerEvent event) {
            if (isOfNewWork(event)) {
              heard.add(event);
            }
          }
        };
    spark.listenerBus().waitUntilEmpty();
    Map<String, Long> before = counts();
    // That takes it out of Hadoop's cache, as on a server whose warehouse is elsewhere.
    FileSystem.getLocal(spark.hadoopConfiguration()).close();
    spark.addSparkListener(listener);
    try {
      var _ = QueryWarmer.start(spark, extensions, Map.of(), () -> true, SampleQueries.kinds());
      while (QueryWarmer.queriesLeft() > 0) {
        Thread.sleep(50);
      }
      spark.listenerBus().waitUntilEmpty();
    } finally {
      spark.removeSparkListener(listener);
    }

    assertThat(analysed).hasValueGreaterThanOrEqualTo(SampleQueries.kinds());
    assertThat(heard).isEmpty();
    assertThat(counts()).isEqualTo(before);
    assertThat(SampleTables.NAMES).noneMatch(user.catalog()::tableExists);
    assertNothingSharedLacksTheServersSettings(own.get(), user);
  }

  /** What the JVM has one of keeps the settings of whoever first asks for it. */
  private static void assertNothingSharedLacksTheServersSettings(
      SparkSession warming, SparkSession user) throws IOException {
    String fixed = "spark.sql.warehouse.dir";
    String hadoops = "io.file.buffer.size";
    Configuration local = FileSystem.getLocal(new Configuration()).getConf();
    SoftAssertions.assertSoftly(
        softly -> {
          softly.assertThat(warming.conf().get(fixed)).isEqualTo(user.conf().get(fixed));
          softly.assertThat(FileStatusCache.getOrCreate(warming)).isSameAs(NoopCache$.MODULE$);
          softly
              .assertThat(local.get(hadoops))
              .isEqualTo(user.sparkContext().hadoopConfiguration().get(hadoops));
        });
  }

  @ParameterizedTest
  @CsvSource({"0.05, 1, true", "0.1, 2, true", "0.5, 2, false", "0.5, 8, true", "0.9, 8, false"})
  void otherProcessesMustLeaveTwoCores(double shareOfOthers, int cores, boolean room) {
    assertThat(SpareCores.leavesRoom(shareOfOthers, cores)).isEqualTo(room);
  }

  /** Heartbeats go on, and so does the cleaning up after earlier tests. */
  private static boolean isOfNewWork(SparkListenerEvent event) {
    return switch (event) {
      case SparkListenerExecutorMetricsUpdate _, SparkListenerUnpersistRDD _ -> false;
      case SparkListenerBlockUpdated block -> block.blockUpdatedInfo().storageLevel().isValid();
      default -> true;
    };
  }

  /** Without C2 no kernel is warm, so Spark's code is compiled here. */
  private static Map<String, Long> counts() {
    Map<String, Long> counts = new HashMap<>(Reporter.stats());
    counts.remove("janino_classes");
    return counts;
  }
}
