package dev.kindling.bench.micro;

import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.function.ToIntFunction;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One {@link Model}, in nanoseconds a row. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and then calls the setup.
public class ModelBenchmark {
  @Param public Model model;

  private final Task.Input input = new Task.Input(Task.ROWS);
  private final int[] out = new int[Task.ROWS];
  private ToIntFunction<int[]> evaluation;
  private int written;

  @Setup
  public void prepare() {
    evaluation = model.prepare(input);
    if (evaluation instanceof Kernel kernel) {
      kernel.awaitCompiled();
    }
  }

  @Benchmark
  @OperationsPerInvocation(Task.ROWS)
  public void evaluate() {
    written = evaluation.applyAsInt(out);
  }

  @TearDown(Level.Iteration)
  public void check() {
    if (!Arrays.equals(Arrays.copyOf(out, written), model.task().answer(input))) {
      throw new IllegalStateException(model.variant() + " gave a wrong answer");
    }
    Arrays.fill(out, 0);
  }
}
