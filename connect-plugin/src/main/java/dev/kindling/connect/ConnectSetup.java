package dev.kindling.connect;

import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.function.Consumer;
import org.apache.spark.SparkConf;
import org.slf4j.LoggerFactory;

/**
 * Adds this package's plugins to Spark's settings, beside the user's own. It knows them only by
 * name, because they cannot be loaded where Spark Connect is not on the class path.
 */
public final class ConnectSetup {
  private static final String PACKAGE = "dev.kindling.connect.";

  private ConnectSetup() {}

  public static void register(SparkConf conf) {
    edit(
        conf,
        "spark.connect.extensions.relation.classes",
        classes -> classes.add(PACKAGE + "KindlingRelationPlugin"));
    edit(
        conf,
        "spark.connect.extensions.expression.classes",
        classes -> classes.add(PACKAGE + "KindlingExpressionPlugin"));
    // gRPC runs the last interceptor first. The user's own, which may audit or authorize plans,
    // must see a request as the client sent it.
    edit(
        conf,
        "spark.connect.grpc.interceptor.classes",
        classes -> classes.addFirst(PACKAGE + "RoutingInterceptor"));
    warnIfServerHasStarted(List.copyOf(classes(conf, "spark.plugins")));
  }

  private static void warnIfServerHasStarted(List<String> plugins) {
    int server = plugins.indexOf("org.apache.spark.sql.connect.SparkConnectPlugin");
    if (server >= 0 && server < plugins.indexOf("dev.kindling.KindlingPlugin")) {
      LoggerFactory.getLogger(ConnectSetup.class)
          .warn(
              "Spark Connect started before Kindling, so modes in connection strings and routes"
                  + " will not hold. Put KindlingPlugin before SparkConnectPlugin in"
                  + " spark.plugins.");
    }
  }

  private static void edit(SparkConf conf, String key, Consumer<SequencedSet<String>> change) {
    SequencedSet<String> classes = classes(conf, key);
    change.accept(classes);
    conf.set(key, String.join(",", classes));
  }

  private static SequencedSet<String> classes(SparkConf conf, String key) {
    return new LinkedHashSet<>(
        Arrays.stream(conf.get(key, "").split(","))
            .map(String::strip)
            .filter(name -> !name.isEmpty())
            .toList());
  }
}
