package dev.kindling.operations;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.kernels.Engine;
import dev.kindling.testing.Answer;
import dev.kindling.testing.LocalSpark;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.sql.classic.SparkSession;
import org.junit.jupiter.api.Test;

/** {@code -Dkindling.shapes} different shapes, each emitted and run, beside one that stays hot. */
final class FloodTrial {
  private static final int SHAPES = Integer.getInteger("kindling.shapes", 20_000);
  private static final int IN_A_QUERY = 20;
  private static final int READINGS = 10;
  private static final int ROWS = 64;
  private static final String HOT =
      "SELECT sum(year(date_from_unix_date(int(id % 30000)))) FROM range(0, 5000000, 1, 1)";
  private static final String OPERATORS = "^|&+";

  private record Reading(long heap, long metaspace, long code, long unloaded, double hotMillis) {}

  @Test
  void memoryLevelsOffAndAHotShapeStaysFused() throws Exception {
    // Spark's records of past queries would fill the heap for the first thousand.
    for (String kept :
        List.of("sql.ui.retainedExecutions", "ui.retainedJobs", "ui.retainedStages")) {
      System.setProperty("spark." + kept, "20");
    }
    SparkSession auto = LocalSpark.session();
    SparkSession pinned = LocalSpark.session("spark.kindling.tier=fused");
    List<String> hotAnswer = Answer.of(LocalSpark.stock(), HOT);
    Await.until("warm kernels", () -> runHot(auto, hotAnswer) && stat("warming") == 0);
    long emitted = stat("classes_emitted");

    List<Reading> readings = new ArrayList<>(List.of(read(0, auto, hotAnswer)));
    for (int done = 0; done < SHAPES; ) {
      flood(pinned, done);
      done += IN_A_QUERY;
      if (done % (10 * IN_A_QUERY) == 0) {
        runHot(auto, hotAnswer);
      }
      if (done % (SHAPES / READINGS) == 0) {
        readings.add(read(done, auto, hotAnswer));
      }
    }

    assertThat(stat("classes_emitted") - emitted).as("one class each").isEqualTo(SHAPES);
    assertThat(stat("shapes")).isLessThanOrEqualTo(1000);
    Reading half = readings.get(READINGS / 2);
    Reading last = readings.getLast();
    assertThat(last.unloaded()).isGreaterThanOrEqualTo(SHAPES - 1000);
    assertThat(last.heap()).isLessThan(half.heap() * 5 / 4);
    assertThat(last.metaspace()).isLessThan(half.metaspace() * 5 / 4);
    assertThat(last.code()).isLessThan(half.code() * 5 / 4);
    assertThat(last.hotMillis()).isLessThan(2 * readings.getFirst().hotMillis());
  }

  private static void flood(SparkSession session, int first) {
    List<Integer> shapes = IntStream.range(first, first + IN_A_QUERY).boxed().toList();
    String query =
        shapes.stream()
            .map(n -> "SELECT sum(%s) FROM range(0, %d, 1, 1)".formatted(expression(n), rows(n)))
            .collect(joining(" UNION ALL "));
    assertThat(Answer.of(session, query))
        .isEqualTo(shapes.stream().map(n -> "[" + sum(n) + "]").sorted().toList());
  }

  /** The number's digits in base four choose the operators, each with a new right side. */
  private static String expression(int number) {
    String text = "id";
    for (int place = 0; place < 10; place++) {
      text = "(%s %c (id * %d))".formatted(text, operator(number, place), place + 2);
    }
    return text;
  }

  /** Spark would merge aggregates of the same range into one, which is one shape. */
  private static int rows(int number) {
    return ROWS + number % IN_A_QUERY;
  }

  private static long sum(int number) {
    return LongStream.range(0, rows(number)).map(id -> value(number, id)).sum();
  }

  private static long value(int number, long id) {
    long value = id;
    for (int place = 0; place < 10; place++) {
      long right = id * (place + 2);
      switch (operator(number, place)) {
        case '^' -> value ^= right;
        case '|' -> value |= right;
        case '&' -> value &= right;
        default -> value += right;
      }
    }
    return value;
  }

  private static char operator(int number, int place) {
    return OPERATORS.charAt((number >> (2 * place)) & 3);
  }

  /** Whether all its rows ran fused. */
  private static boolean runHot(SparkSession session, List<String> expected) {
    long others = stat("rows_spark") + stat("rows_primitives");
    assertThat(Answer.of(session, HOT)).isEqualTo(expected);
    return stat("rows_spark") + stat("rows_primitives") == others;
  }

  private static Reading read(int shapes, SparkSession session, List<String> hotAnswer)
      throws Exception {
    Await.until("the hot shape on its fused class", () -> runHot(session, hotAnswer));
    long best = Long.MAX_VALUE;
    for (int run = 0; run < 10; run++) {
      long start = System.nanoTime();
      runHot(session, hotAnswer);
      best = Math.min(best, System.nanoTime() - start);
    }
    // Spark's cleaner frees a query's broadcasts only after one collection has found them.
    System.gc();
    Thread.sleep(1000);
    System.gc();
    Reading reading =
        new Reading(
            ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20,
            megabytes("Metaspace"),
            megabytes("Code"),
            ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount(),
            best / 1e6);
    System.out.println(shapes + " shapes, in MB: " + reading);
    return reading;
  }

  private static long megabytes(String pools) {
    return ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getName().startsWith(pools))
            .map(MemoryPoolMXBean::getUsage)
            .mapToLong(usage -> usage.getUsed())
            .sum()
        >> 20;
  }

  private static long stat(String name) {
    return Engine.shared().stats().get(name);
  }
}
