package dev.kindling.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.operations.Child;
import dev.kindling.testing.SparkDistribution;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code serve} with Delta Lake's jars, a Maven package, and its metastore in PostgreSQL. */
final class ServeTrial {
  @TempDir Path scratch;

  @Test
  void aDeltaTableInANamedDatabaseOutlivesTheServer() throws Exception {
    Path jars = scratch.resolve("delta jars");
    String pom = Path.of("src/test/delta/pom.xml").toAbsolutePath().toString();
    Child.start(
            new ProcessBuilder("mvn", "-B", "-q", "-f", pom, "-DoutputDirectory=" + jars), scratch)
        .output();
    // The build has H2 in Maven's local repository, as com/h2database/h2/VERSION/h2-VERSION.jar.
    Path h2 =
        Path.of(org.h2.Driver.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Path ivy =
        Files.writeString(
            scratch.resolve("ivy.xml"),
            """
            <ivysettings>
              <settings defaultResolver="local"/>
              <resolvers><ibiblio name="local" m2compatible="true" root="%s"/></resolvers>
            </ivysettings>
            """
                .formatted(h2.getParent().resolve("../../../..").normalize().toUri()));
    int port;
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = socket.getLocalPort();
    }
    String[] options = {
      "--data=" + scratch.resolve("data"),
      "--metastore=jdbc:postgresql://127.0.0.1:" + port + "/postgres",
      "--conf=spark.hadoop.javax.jdo.option.ConnectionUserName=spark",
      "--packages=com.h2database:h2:" + h2.getParent().getFileName(),
      "--conf=spark.jars.ivySettings=" + ivy,
      "--conf=spark.jars.ivy=" + scratch.resolve("ivy"),
      "--conf=spark.jars=" + jars + "/*.jar",
      "--conf=spark.sql.extensions=io.delta.sql.DeltaSparkSessionExtension",
      "--conf=spark.sql.catalog.spark_catalog=org.apache.spark.sql.delta.catalog.DeltaCatalog",
      "--conf=spark.databricks.delta.snapshotPartitions=1"
    };
    postgres("initdb", "--username=spark", "--auth=trust").output();
    try (Child database = postgres("postgres", "-h", "127.0.0.1", "-p", "" + port, "-k", "")) {
      database.awaitLog("(ready to accept connections)");
      try (Served first = Served.start(scratch, Map.of(), options)) {
        first.rows("CREATE TABLE t USING delta AS SELECT * FROM range(5)");
      }
      try (Served again = Served.start(scratch, Map.of(), options)) {
        assertThat(again.rows("SELECT sum(id * 2) FROM t")).containsExactly("20");
        assertThat(again.rows("SELECT reflect('org.h2.util.StringUtils', 'toUpperEnglish', 'a')"))
            .containsExactly("A");
      }
    }
    assertThat(scratch.resolve("data/warehouse/t/_delta_log")).isNotEmptyDirectory();
    assertThat(scratch.resolve("data/metastore_db")).doesNotExist();
  }

  /** PostgreSQL refuses to run as root, so root gives it another id, in a namespace. */
  private Child postgres(String program, String... options) throws IOException {
    List<String> command = new ArrayList<>();
    if (System.getProperty("user.name").equals("root")) {
      command.addAll(List.of("unshare", "--map-user=1"));
    }
    command.add(Path.of(SparkDistribution.required("KINDLING_POSTGRES"), program).toString());
    command.addAll(List.of("-D", scratch.resolve("postgres").toString()));
    command.addAll(List.of(options));
    return Child.start(new ProcessBuilder(command), scratch);
  }
}
