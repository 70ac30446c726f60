package dev.kindling.cli;

import dev.kindling.operations.Child;
import dev.kindling.operations.SqlClient;
import dev.kindling.testing.SparkDistribution;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** {@code kindling serve} on a free port, and a client of it. */
record Served(Launch launch, int port, SqlClient client) implements AutoCloseable {
  /** A server that starts quickly, and runs kernels although it has no C2. */
  static Served start(Path scratch, Map<String, String> environment, String... options)
      throws Exception {
    List<String> args =
        new ArrayList<>(
            List.of(
                "serve",
                "--port=0",
                "--conf=spark.master=local[1]",
                "--conf=spark.ui.enabled=false",
                "--conf=spark.kindling.mode=auto",
                "--conf=spark.sql.shuffle.partitions=2"));
    args.addAll(List.of(options));
    Map<String, String> all = new HashMap<>(environment);
    all.put("KINDLING_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    Launch launch =
        Launch.of(Launch.CHECKOUT.resolve("kindling"), all, scratch, args.toArray(String[]::new));
    try {
      int port = Integer.parseInt(launch.awaitOutput("Ready at sc://127.0.0.1:(\\d+)\\s").group(1));
      return new Served(launch, port, new SqlClient(port));
    } catch (AssertionError e) {
      launch.close();
      throw e;
    }
  }

  List<String> rows(String sql) {
    return client.rows(sql);
  }

  /** What a PySpark client prints of a query with a Python UDF. */
  String runPythonUdf(Path scratch) throws Exception {
    String script = Path.of("src/test/distribution/one_udf.py").toAbsolutePath().toString();
    String python = SparkDistribution.required("KINDLING_PYTHON");
    return Child.start(new ProcessBuilder(python, script, "sc://127.0.0.1:" + port), scratch)
        .output();
  }

  @Override
  public void close() {
    client.close();
    launch.close();
  }
}
