package dev.kindling.spark;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.SparkConf;

/** One of Spark's settings that lists classes. What the user has put there is kept. */
public record ClassList(SparkConf conf, String key) {
  public List<String> names() {
    return Arrays.stream(conf.get(key, "").split(","))
        .map(String::strip)
        .filter(name -> !name.isEmpty())
        .toList();
  }

  /** Adds a class after the others, unless it is listed already. */
  public void append(String name) {
    List<String> classes = new ArrayList<>(names());
    if (!classes.contains(name)) {
      classes.add(name);
      conf.set(key, String.join(",", classes));
    }
  }

  /** Puts a class before the others, even if it is listed already. */
  public void putFirst(String name) {
    List<String> classes = new ArrayList<>(names());
    classes.removeIf(name::equals);
    classes.addFirst(name);
    conf.set(key, String.join(",", classes));
  }
}
