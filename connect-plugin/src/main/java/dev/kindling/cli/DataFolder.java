package dev.kindling.cli;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.datasources.jdbc.DriverRegistry;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;

/**
 * The folder of {@code serve --data}: the warehouse and, unless a database is named, Spark's
 * embedded Hive metastore. Both are in Spark's own formats.
 */
final class DataFolder {
  /** A lock lasts as long as its channel can be reached, and the system frees it at the exit. */
  private static final List<FileChannel> LOCKS = new CopyOnWriteArrayList<>();

  static final String CATALOG = "spark.sql.catalogImplementation";

  private static final String HADOOP = "spark.hadoop.";
  private static final String CONNECTION = HADOOP + "javax.jdo.option.Connection";

  private DataFolder() {}

  /** Makes the folder if need be, and fills in the settings that the user has not given. */
  static void open(Path given, @Nullable String database, SparkConf conf) throws IOException {
    Path folder = given.toAbsolutePath().normalize();
    if (given.toString().isEmpty() || Files.isRegularFile(folder)) {
      throw new IllegalArgumentException("--data takes a folder, not '" + given + "'");
    }
    Files.createDirectories(folder);
    conf.setIfMissing(CATALOG, "hive");
    conf.setIfMissing("spark.sql.warehouse.dir", folder.resolve("warehouse").toString());
    // Derby makes metastore_db and its log there. A path in its URL could not hold a semicolon.
    System.setProperty("derby.system.home", folder.toString());
    if (database == null) {
      lock(folder);
    } else {
      conf.setIfMissing(CONNECTION + "URL", database);
      conf.setIfMissing(CONNECTION + "DriverName", driverFor(database));
      // Spark has Hive make its own tables only in Derby.
      conf.setIfMissing(HADOOP + "datanucleus.schema.autoCreateAll", "true");
      // All at once: in PostgreSQL, making one at its first use waits for the transaction that uses
      // it.
      conf.setIfMissing(HADOOP + "datanucleus.autoStartMechanism", "MetaData");
      conf.setIfMissing(HADOOP + "datanucleus.autoStartMetaDataFiles", "/package.jdo");
      conf.setIfMissing(HADOOP + "hive.metastore.schema.verification", "false");
    }
  }

  /** Connects now, so that a metastore that cannot be had stops the server and not each client. */
  static void checkCatalog(SparkSession spark) throws IOException {
    try {
      spark.sharedState().externalCatalog();
    } catch (Exception e) {
      throw new IOException(
          "cannot open the metastore: " + Errors.describe(Utils.getRootCause(e)), e);
    }
  }

  /** Derby serves one process, and tells a second so in pages of stack traces. */
  private static void lock(Path folder) throws IOException {
    FileChannel channel = FileChannel.open(folder.resolve("server.lock"), CREATE, WRITE);
    if (channel.tryLock() == null) {
      channel.close();
      throw new IOException(
          "another server is using " + folder + "; to share tables, give both a --metastore");
    }
    LOCKS.add(channel);
  }

  /** The message leaves out the rest of the URL, which may hold a password. */
  private static String driverFor(String url) throws IOException {
    if (!url.matches("jdbc:[^:]+:.*")) {
      throw new IllegalArgumentException(
          "--metastore takes a URL such as jdbc:postgresql://host/name");
    }
    for (Driver driver : ServiceLoader.load(Driver.class)) {
      try {
        if (driver.acceptsURL(url)) {
          // DriverManager hides a driver of --jars from Hive's pool, unless Spark has wrapped it.
          DriverRegistry.register(driver.getClass().getName());
          return driver.getClass().getName();
        }
      } catch (SQLException e) {
        throw new IOException("cannot use --metastore: " + e.getMessage(), e);
      }
    }
    throw new IllegalArgumentException(
        "no JDBC driver takes this jdbc:%s: URL; add one with --jars or --packages"
            .formatted(url.split(":", 3)[1]));
  }
}
