package dev.kindling.cli;

import dev.kindling.spark.ClassList;
import dev.kindling.spark.Scala;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.apache.spark.util.DependencyUtils;
import org.apache.spark.util.MutableURLClassLoader;
import org.apache.spark.util.Utils;

/** A server's own jars and Maven packages, loaded as {@code spark-submit} loads them. */
final class Libraries {
  private static final String JARS = "spark.jars";

  private Libraries() {}

  /**
   * Adds the options' libraries to those of the settings, and gives them all to this thread, to the
   * threads that it starts, and to executors. Where Spark would warn and go on, this throws.
   */
  static void load(
      SparkConf conf, List<String> jars, List<String> packages, List<String> repositories)
      throws IOException {
    List<String> named = merged(conf, JARS, jars);
    named.addAll(
        resolve(
            conf,
            merged(conf, "spark.jars.packages", packages),
            merged(conf, "spark.jars.repositories", repositories)));
    if (!named.isEmpty()) {
      Configuration hadoop = SparkHadoopUtil.get().newConfiguration(conf);
      Thread thread = Thread.currentThread();
      var loader = new MutableURLClassLoader(new URL[0], thread.getContextClassLoader());
      thread.setContextClassLoader(loader);
      List<String> loaded = new ArrayList<>();
      for (String name : named) {
        for (Path jar : fetch(name, conf, hadoop)) {
          loader.addURL(jar.toUri().toURL());
          loaded.add(jar.toUri().toString());
        }
      }
      conf.set(JARS, String.join(",", loaded));
    }
    // Spark loads these for each session, so it would say "Ready" and then fail every client.
    checkClasses(conf, "spark.sql.extensions");
    checkClasses(conf, "spark.sql.catalog.spark_catalog");
  }

  private static List<String> merged(SparkConf conf, String setting, List<String> option) {
    List<String> all = new ArrayList<>(Scala.list(Utils.stringToSeq(conf.get(setting, ""))));
    option.stream().map(String::strip).filter(each -> !each.isEmpty()).forEach(all::add);
    return all;
  }

  private static List<String> resolve(
      SparkConf conf, List<String> packages, List<String> repositories) {
    if (packages.isEmpty()) {
      return List.of();
    }
    return Scala.list(
        DependencyUtils.resolveMavenDependencies(
            true,
            conf.get("spark.jars.excludes", ""),
            String.join(",", packages),
            repositories.isEmpty() ? null : String.join(",", repositories),
            conf.get("spark.jars.ivy", null),
            conf.getOption("spark.jars.ivySettings")));
  }

  /** The local files of a path, a glob or a URL. */
  private static List<Path> fetch(String name, SparkConf conf, Configuration hadoop)
      throws IOException {
    List<Path> jars = new ArrayList<>();
    for (String match :
        Scala.list(Utils.stringToSeq(DependencyUtils.resolveGlobPaths(name, hadoop)))) {
      File downloads = Utils.createTempDir(System.getProperty("java.io.tmpdir"), "jars");
      URI local = Utils.resolveURI(DependencyUtils.downloadFile(match, downloads, conf, hadoop));
      Path jar = Path.of(local.getPath());
      try (JarFile _ = new JarFile(jar.toFile())) {
        jars.add(jar);
      } catch (IOException e) {
        throw new IOException("cannot read the jar %s: %s".formatted(match, Errors.describe(e)), e);
      }
    }
    if (jars.isEmpty()) {
      throw new IOException("no jar matches " + name);
    }
    return jars;
  }

  private static void checkClasses(SparkConf conf, String setting) {
    for (String name : new ClassList(conf, setting).names()) {
      String file = name.replace('.', '/') + ".class";
      // "builtin" is the catalog's default.
      if (!name.equalsIgnoreCase("builtin")
          && Thread.currentThread().getContextClassLoader().getResource(file) == null) {
        throw new IllegalArgumentException(
            "%s names %s, which is in no jar; add its jar with --jars or --packages"
                .formatted(setting, name));
      }
    }
  }
}
