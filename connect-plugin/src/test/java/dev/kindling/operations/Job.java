package dev.kindling.operations;

import java.nio.file.Path;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A user's program for {@code spark-submit}: runs each argument, and prints its answer. */
public final class Job {
  private Job() {}

  /** An argument is SQL, or {@code stream STEP FOLDER}. */
  public static void main(String[] args) throws Exception {
    try (SparkSession spark = SparkSession.builder().getOrCreate()) {
      for (String arg : args) {
        String[] words = arg.split(" ", 3);
        Object answer =
            words[0].equals("stream")
                ? Streams.advance(spark, Path.of(words[2]), Integer.parseInt(words[1]))
                : spark.sql(arg).collectAsList().stream().map(Row::toString).sorted().toList();
        System.out.println("Answer: " + answer);
      }
    }
  }
}
