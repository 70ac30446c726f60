package dev.kindling.connect;

import dev.kindling.spark.ClassList;
import java.util.List;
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
    new ClassList(conf, "spark.connect.extensions.relation.classes")
        .append(PACKAGE + "KindlingRelationPlugin");
    new ClassList(conf, "spark.connect.extensions.expression.classes")
        .append(PACKAGE + "KindlingExpressionPlugin");
    // gRPC runs the last interceptor first. The user's own, which may audit or authorize plans,
    // must see a request as the client sent it.
    new ClassList(conf, "spark.connect.grpc.interceptor.classes")
        .putFirst(PACKAGE + "RoutingInterceptor");
    warnIfServerHasStarted(new ClassList(conf, "spark.plugins").names());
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
}
