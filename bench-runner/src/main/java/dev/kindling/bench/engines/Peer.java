package dev.kindling.bench.engines;

import java.io.File;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import java.util.regex.Pattern;

/**
 * Another engine's jars. Maven fetches them, by a pom in {@code bench-runner/peers}, only when a
 * run asks for that engine.
 *
 * @param target the folder that the pom wrote to
 */
record Peer(Path target, String classPath) {
  static Peer fetch(Path root, String name) throws IOException, InterruptedException {
    Path folder = root.resolve("bench-runner/peers").resolve(name);
    Path target = Files.createDirectories(folder.resolve("target"));
    Path log = target.resolve("maven.log");
    Path maven = Path.of(System.getProperty("maven.home"), "bin", "mvn");
    Process process =
        new ProcessBuilder(maven.toString(), "--batch-mode", "--file", folder.toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    if (process.waitFor() != 0) {
      throw new IOException("Maven could not set up " + name + "; see " + log);
    }
    return new Peer(target, Files.readString(target.resolve("classpath")).strip());
  }

  /** The {@code java} of the JDK that the pom chose, from what its -XshowSettings printed. */
  Path java() throws IOException {
    Properties settings = new Properties();
    settings.load(new StringReader(Files.readString(target.resolve("jdk.properties"))));
    return Path.of(settings.getProperty("java.home"), "bin", "java");
  }

  Path jar(String artifact) {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(classPath)
        .map(Path::of)
        .filter(jar -> jar.getFileName().toString().startsWith(artifact))
        .findFirst()
        .orElseThrow();
  }

  /** A Maven repository keeps each jar in a folder named for its version. */
  String version(String artifact) {
    Path jar = jar(artifact);
    return jar.getName(jar.getNameCount() - 2).toString();
  }
}
