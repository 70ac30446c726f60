package dev.kindling.operations;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.launcher.JavaModuleOptions;

/** A stock Spark with nothing of Kindling's, laid out as its distribution is, from Maven's jars. */
record SparkHome(Path folder) {
  static final String KINDLING_JAR = Path.of("target/kindling.jar").toAbsolutePath().toString();
  static final String PLUGIN = "--conf=spark.plugins=dev.kindling.KindlingPlugin";
  static final String USER_CLASSES = Path.of("target/test-classes").toAbsolutePath().toString();
  static final Path JDK = Path.of(System.getProperty("java.home"));
  static final String NO_C2 = "-XX:TieredStopAtLevel=1";
  static final String VECTOR_MODULE = "--add-modules=jdk.incubator.vector";

  private static final String LOG_SETTINGS =
      """
      rootLogger.level = warn
      rootLogger.appenderRef.out.ref = out
      logger.bound.name = org.apache.spark.util.Utils
      logger.bound.level = info
      logger.connect.name = org.apache.spark.sql.connect.service.SparkConnectServer
      logger.connect.level = info
      appender.out.type = Console
      appender.out.name = out
      appender.out.target = SYSTEM_ERR
      appender.out.layout.type = PatternLayout
      appender.out.layout.pattern = %p %c: %m%n%ex{12}
      """;

  static SparkHome in(Path folder) throws IOException {
    Path jars = Files.createDirectories(folder.resolve("jars"));
    String classPath = Files.readString(Path.of("target/spark.classpath")).strip();
    for (String jar : classPath.split(File.pathSeparator, -1)) {
      Files.copy(Path.of(jar), jars.resolve(Path.of(jar).getFileName()));
    }
    Files.createFile(folder.resolve("RELEASE"));
    Files.writeString(folder.resolve("log4j2.properties"), LOG_SETTINGS);
    return new SparkHome(folder);
  }

  String logFlag() {
    return "-Dlog4j2.configurationFile=" + folder.resolve("log4j2.properties");
  }

  /** The command that {@code spark-class} would run, with the tests' classes as the user's. */
  ProcessBuilder java(Path jdk, List<String> flags, String mainClass, List<String> args) {
    List<String> command = new ArrayList<>(List.of(jdk.resolve("bin/java").toString()));
    command.addAll(List.of(JavaModuleOptions.defaultModuleOptionArray()));
    command.addAll(List.of("-XX:+UseSerialGC", "-Djava.io.tmpdir=" + folder, logFlag()));
    command.addAll(flags);
    command.add("-cp");
    command.add(USER_CLASSES + File.pathSeparator + folder.resolve("jars") + File.separator + "*");
    command.add(mainClass);
    command.addAll(args);
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().put("SPARK_HOME", folder.toString());
    builder.environment().put("SPARK_SCALA_VERSION", "2.13");
    builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    builder.environment().put("SPARK_LOCAL_HOSTNAME", "127.0.0.1");
    builder.environment().put("JAVA_HOME", jdk.toString());
    return builder;
  }

  /** The command of {@code spark-submit OPTIONS --class MAIN spark-internal ARGS}. */
  ProcessBuilder submit(
      Path jdk, List<String> flags, List<String> options, String main, List<String> args) {
    List<String> all = new ArrayList<>(List.of("--conf=spark.sql.shuffle.partitions=2"));
    all.addAll(options);
    all.addAll(List.of("--class", main, "spark-internal"));
    all.addAll(args);
    return java(jdk, flags, "org.apache.spark.deploy.SparkSubmit", all);
  }

  Child start(ProcessBuilder command) throws IOException {
    return Child.start(command, folder);
  }
}
