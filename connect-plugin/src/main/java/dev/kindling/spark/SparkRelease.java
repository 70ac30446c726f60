package dev.kindling.spark;

import org.apache.spark.package$;

/** The lines of Spark that one jar runs on. It is compiled against the first. */
public enum SparkRelease {
  V4_2,
  V4_3;

  /** The plugin's entry class has turned Kindling off on any other. */
  public static final SparkRelease CURRENT = of(package$.MODULE$.SPARK_VERSION());

  static SparkRelease of(String version) {
    return version.startsWith("4.2.") ? V4_2 : V4_3;
  }
}
