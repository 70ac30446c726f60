package dev.kindling.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.testing.SparkDistribution;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Apache's own distributions, started by their own scripts, with PySpark and its UDFs. */
final class DistributionsIT {
  private static final Path SMOKE = Path.of("src/test/distribution/smoke.py").toAbsolutePath();

  private static final List<String> OPTIONS =
      List.of(
          SparkHome.PLUGIN,
          "--master=local[1]",
          "--driver-java-options=-XX:+UseSerialGC " + SparkHome.NO_C2,
          // Without C2 the default is off.
          "--conf=spark.kindling.mode=auto",
          "--conf=spark.ui.enabled=false");

  @TempDir Path scratch;

  @ParameterizedTest
  @MethodSource("dev.kindling.testing.SparkDistribution#all")
  void aClassicSessionLoadsTheJarAndAConnectServerTheReleasedPackage(SparkDistribution spark)
      throws Exception {
    String python = SparkDistribution.required("KINDLING_PYTHON");
    String passed = "Passed on Spark " + spark.version();
    List<String> application =
        List.of("--jars=" + SparkHome.KINDLING_JAR, SMOKE.toString(), scratch + "/classic");
    List<String> connect = new ArrayList<>(released());
    connect.add("--conf=spark.connect.grpc.binding.address=127.0.0.1");
    connect.add("--conf=spark.connect.grpc.binding.port=0");
    // What start-connect-server.sh submits. PyPI's 4.2 lacks that script.
    connect.add("--class=org.apache.spark.sql.connect.service.SparkConnectServer");

    assertThat(start(spark, python, application).output())
        .contains(passed)
        .doesNotContain("Kindling could not");
    try (Child server = start(spark, python, connect)) {
      String url = "sc://" + server.awaitLog("Spark Connect server started at: (\\S+:\\d+)\\s");
      var client = new ProcessBuilder(python, SMOKE.toString(), scratch + "/connect", url);
      client
          .environment()
          .put(
              "PYTHONPATH",
              spark.folder()
                  + File.pathSeparator
                  + spark.home().resolve("python/lib/py4j-0.10.9.9-src.zip"));
      assertThat(Child.start(client, scratch).output()).contains(passed);

      assertThat(server.log()).doesNotContain("Kindling could not");
    }
  }

  /** The options that load the jar from the release script's Maven repository, and no other. */
  private List<String> released() throws Exception {
    String script =
        """
        mkdir -p connect-plugin/target
        cp "$0"/{pom.xml,CHANGELOG.md} .
        cp "$0/connect-plugin/target/kindling.jar" connect-plugin/target
        touch connect-plugin/target/kindling.tar
        version=$(awk '/^## / { print $2; exit }' CHANGELOG.md)
        "$0/workflows/release/assemble.sh" "v$version" release
        echo "$version"
        """;
    var assemble =
        new ProcessBuilder("bash", "-ec", script, Path.of("..").toAbsolutePath().toString());
    String version = Child.start(assemble, scratch).output().strip();
    Path ivy =
        Files.writeString(
            scratch.resolve("ivy.xml"),
            """
            <ivysettings>
              <settings defaultResolver="release"/>
              <resolvers><ibiblio name="release" m2compatible="true" root="%s"/></resolvers>
            </ivysettings>
            """
                .formatted(scratch.resolve("release/maven").toUri()));
    return List.of(
        "--packages=dev.kindling:kindling:" + version,
        "--conf=spark.jars.ivySettings=" + ivy,
        "--conf=spark.jars.ivy=" + scratch.resolve("ivy"));
  }

  private Child start(SparkDistribution spark, String python, List<String> more)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add(spark.home().resolve("bin/spark-submit").toString());
    command.addAll(OPTIONS);
    command.addAll(more);
    ProcessBuilder builder = new ProcessBuilder(command);
    builder
        .environment()
        .putAll(
            Map.of(
                "SPARK_HOME",
                spark.home().toString(),
                "JAVA_HOME",
                SparkHome.JDK.toString(),
                "PYSPARK_PYTHON",
                python,
                "SPARK_LOCAL_IP",
                "127.0.0.1"));
    return Child.start(builder, scratch);
  }
}
