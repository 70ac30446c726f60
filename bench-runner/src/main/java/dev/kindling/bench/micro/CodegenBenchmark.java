package dev.kindling.bench.micro;

import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * From Catalyst's trees to a loaded class, in microseconds. The JIT needs many seconds for a
 * compiler, so the sizes share a fork and its warm-up: each iteration takes the next one.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and then calls the setup.
public class CodegenBenchmark {
  private static final int DATE = (int) LocalDate.of(2024, 1, 31).toEpochDay();

  /** Many more than Spark's cache holds, and few enough months to stay among ordinary dates. */
  private static final int CONSTANTS = 5000;

  /** Kindling's emitter, or else Spark's generator and Janino. */
  @Param({"false", "true"})
  public boolean kindling;

  /** Whether the class is in the cache. */
  @Param({"false", "true"})
  public boolean hit;

  @Param("1,4,16,64")
  public String sizes;

  private Generator generator;
  private List<Integer> turns;
  private int iterations;
  private int entries;
  private int constant;
  private long calls;
  private long classesBefore;
  private List<Expression> outputs;
  private IntFunction<List<Integer>> code;

  @Setup
  public void prepare() {
    turns = Pattern.compile(",").splitAsStream(sizes).map(Integer::valueOf).toList();
    if (kindling) {
      generator = hit ? new Generator.Cached() : new Generator.Emitting();
    } else {
      generator = new Generator.Janino();
    }
  }

  @Setup(Level.Iteration)
  public void nextSize() {
    entries = turns.get(iterations++ % turns.size());
    // Makes the class that hits will find.
    nextTrees();
    generate();
    checkAnswer();
    calls = 0;
    classesBefore = generator.classesMade();
  }

  /** Per call, which costs JMH two readings of the clock: little beside a microsecond. */
  @Setup(Level.Invocation)
  public void nextTrees() {
    constant = hit ? 1 : constant % CONSTANTS + 1;
    outputs = Ladder.of(entries, constant);
  }

  @Benchmark
  public void generate() {
    code = generator.generate(outputs);
    calls++;
  }

  @TearDown(Level.Iteration)
  public void check() {
    checkAnswer();
    long made = generator.classesMade() - classesBefore;
    if (made != (hit ? 0 : calls)) {
      throw new IllegalStateException(calls + " calls made " + made + " classes");
    }
  }

  private void checkAnswer() {
    if (!code.apply(DATE).equals(Generator.interpret(outputs, DATE))) {
      throw new IllegalStateException("the class disagrees with Spark's interpreter");
    }
  }
}
