package dev.kindling;

import dev.kindling.spark.Linkage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.SparkContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.package$;
import org.jspecify.annotations.NullMarked;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A Java or a Spark on which Kindling's classes cannot load, and the plugins that only say so.
 *
 * @param problem the cause and the cure
 */
@NullMarked
record Unfit(String problem) {
  private static final int JAVA = 25;
  private static final List<String> SPARKS = List.of("4.2", "4.3");
  private static final Logger LOG = LoggerFactory.getLogger(KindlingPlugin.class);

  /** Found once: in local mode the driver and the executor both ask. */
  private static final Optional<Unfit> HERE = find();

  static Optional<Unfit> here() {
    return HERE;
  }

  private static Optional<Unfit> find() {
    int java = Runtime.version().feature();
    if (java < JAVA) {
      String problem = "it needs Java %1$d, and this is Java %2$d; set JAVA_HOME to a JDK %1$d";
      return Optional.of(new Unfit(problem.formatted(JAVA, java)));
    }
    String spark = package$.MODULE$.SPARK_VERSION();
    if (SPARKS.stream().noneMatch(line -> spark.startsWith(line + "."))) {
      String problem = "it needs Spark %1$s, and this is Spark %2$s; use Spark %1$s";
      return Optional.of(new Unfit(problem.formatted(String.join(" or ", SPARKS), spark)));
    }
    String problem =
        "it does not link with this build of Spark %s: %s; use one of Apache's releases";
    try {
      return Linkage.faults().stream()
          .findFirst()
          .map(fault -> new Unfit(problem.formatted(spark, fault)));
    } catch (LinkageError | RuntimeException e) {
      return Optional.of(new Unfit(problem.formatted(spark, e)));
    }
  }

  DriverPlugin driver() {
    return new DriverPlugin() {
      @Override
      public Map<String, String> init(SparkContext spark, PluginContext context) {
        LOG.warn("Kindling is off, because {}. Spark runs unchanged.", problem);
        return Map.of();
      }
    };
  }

  /** It stays up: Spark would replace an executor that refused to start, until the driver died. */
  ExecutorPlugin executor() {
    return new ExecutorPlugin() {
      @Override
      public void init(PluginContext context, Map<String, String> fromDriver) {
        if (!fromDriver.containsKey(Driver.INSTALLED)) {
          return;
        }
        String error =
            "Kindling's tasks will fail on executor %s, because %s there, as on the driver."
                .formatted(context.executorID(), problem);
        LOG.error(error);
        try {
          context.send(error);
        } catch (IOException e) {
          LOG.warn("Kindling could not tell the driver so", e);
        }
      }
    };
  }
}
