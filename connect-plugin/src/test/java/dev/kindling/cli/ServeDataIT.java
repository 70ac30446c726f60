package dev.kindling.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.testing.SparkDistribution;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code serve --data}, with Avro and Python. {@link ServeTrial} has the slower cases. */
final class ServeDataIT {
  @TempDir Path scratch;

  @Test
  void tablesAndViewsOutliveTheServer() throws Exception {
    String data = "--data=" + scratch.resolve("my data; 2");
    String python = SparkDistribution.required("KINDLING_PYTHON");
    try (Served first = Served.start(scratch, Map.of("PYSPARK_PYTHON", python), data)) {
      first.rows("CREATE TABLE t USING avro AS SELECT * FROM range(5)");
      first.rows("CREATE VIEW v AS SELECT sum(id) AS total FROM t");
      assertThat(first.runPythonUdf(scratch)).contains("Answer: 42");
      try (Launch second = Launch.of(scratch, "serve", "--port=0", data)) {
        assertThat(second.refusal()).contains("another server is using", "my data; 2");
      }
      assertThat(first.launch().errors()).doesNotContain("temporary", "ERROR");
    }

    Path old = Files.createDirectory(scratch.resolve("old"));
    Files.writeString(old.resolve("pyspark.py"), "__version__ = '4.1.2'");
    try (Served again =
        Served.start(
            scratch, Map.of("PYSPARK_PYTHON", python, "PYTHONPATH", old.toString()), data)) {
      assertThat(again.rows("SELECT * FROM v")).containsExactly("10");
      assertThat(again.runPythonUdf(scratch))
          .contains("has PySpark 4.1.2", "pip install \"pyspark[connect]==4.2.");
    }
    assertThat(scratch.resolve("work")).isEmptyDirectory();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --jars nowhere.jar                          | nowhere.jar
          --conf spark.jars=pom.xml                   | cannot read the jar
          --jars target/none-*.jar                    | no jar matches
          --packages delta                            | groupId:artifactId:version
          --conf spark.sql.extensions=io.delta.Absent | add its jar with --jars
          --metastore jdbc:h2:mem:a                   | needs --data
          --data pom.xml                              | takes a folder
          --data SCRATCH --metastore postgres://a/b   | such as jdbc:
          --data SCRATCH --metastore jdbc:absent://a  | no JDBC driver takes this jdbc:absent: URL
          """)
  void refusesBadOptions(String options, String cause) {
    StringWriter errors = new StringWriter();
    List<String> args =
        new ArrayList<>(List.of("serve", "--port=0", "--conf=spark.jars.ivy=" + scratch));
    Stream.of(options.split(" ", -1))
        .forEach(word -> args.add(word.replace("SCRATCH", scratch.toString())));
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    try {
      assertThat(
              Main.commandLine()
                  .setErr(new PrintWriter(errors))
                  .execute(args.toArray(String[]::new)))
          .isNotZero();
    } finally {
      Thread.currentThread().setContextClassLoader(loader);
    }
    assertThat(errors.toString()).hasLineCount(1).contains(cause);
  }
}
