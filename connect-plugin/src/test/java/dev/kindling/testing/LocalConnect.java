package dev.kindling.testing;

import java.net.URL;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.connect.service.SparkConnectService;
import org.apache.spark.sql.connect.service.SparkConnectService$;

/** Spark Connect in front of {@link LocalSpark}, which spares a test the start of a server. */
public final class LocalConnect {
  private static final String URL = start();

  private LocalConnect() {}

  public static String url() {
    return URL;
  }

  private static String start() {
    SparkContext spark = LocalSpark.session().sparkContext();
    SparkEnv.get()
        .conf()
        .set("spark.connect.grpc.binding.address", "127.0.0.1")
        .set("spark.connect.grpc.binding.port", "0");
    SparkConnectService.start(spark);
    return "sc://127.0.0.1:" + SparkConnectService$.MODULE$.localPort();
  }
}
