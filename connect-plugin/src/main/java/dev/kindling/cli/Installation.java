package dev.kindling.cli;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A built Kindling, and how to start JVMs on it. It needs nothing of Spark in the calling JVM.
 *
 * @param folder holds {@code jvm.options} and the class paths: {@code connect-plugin/target}, or
 *     the archive's {@code lib}
 * @param plugin the class path of the plugin and what it bundles
 */
public record Installation(Path folder, String plugin) {
  private static final String JAR = "kindling.jar";

  /** The {@code kindling.jar} in a folder. */
  public static Installation at(Path folder) {
    Path absolute = folder.toAbsolutePath();
    return new Installation(absolute, absolute.resolve(JAR).toString());
  }

  /** The one that this class came from: the jar, or during a build the compiled classes. */
  public static Installation current() {
    Path code = locationOf(Installation.class);
    Path folder = code.resolveSibling("");
    return code.endsWith(JAR)
        ? at(folder)
        : new Installation(folder, code + File.pathSeparator + read(folder, "bundled.classpath"));
  }

  /** A JVM with the plugin and all of Spark. */
  ProcessBuilder sparkJvm(List<String> jvmFlags, String mainClass, List<String> args) {
    String classPath = plugin + File.pathSeparator + jars("spark");
    ProcessBuilder builder = jvm(jvmFlags, classPath, mainClass, args);
    builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    return builder;
  }

  /** A JVM with the Scala Connect client, the jar or folder of {@code main}, and the plugin. */
  public ProcessBuilder clientJvm(List<String> jvmFlags, Class<?> main, List<String> args) {
    String classPath =
        String.join(File.pathSeparator, jars("client"), locationOf(main).toString(), plugin);
    return jvm(jvmFlags, classPath, main.getName(), args);
  }

  /** The archive has a folder of jars where a build has a file that lists them. */
  private String jars(String name) {
    Path jars = folder.resolve(name);
    return Files.isDirectory(jars)
        ? jars + File.separator + "*"
        : read(folder, name + ".classpath");
  }

  private ProcessBuilder jvm(
      List<String> jvmFlags, String classPath, String mainClass, List<String> args) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("@" + folder.resolve("jvm.options"));
    command.addAll(jvmFlags);
    command.addAll(List.of("-cp", classPath, mainClass));
    command.addAll(args);
    return new ProcessBuilder(command);
  }

  private static Path locationOf(Class<?> type) {
    return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()));
  }

  private static String read(Path folder, String file) {
    try {
      return Files.readString(folder.resolve(file)).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(
          "cannot read " + folder.resolve(file) + "; run './kindling build'", e);
    }
  }
}
