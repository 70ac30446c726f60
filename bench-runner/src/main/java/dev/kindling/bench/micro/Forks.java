package dev.kindling.bench.micro;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Runs JMH one fork at a time, so that the caller can let variants take turns.
 *
 * @param jvmOptions the argument file with what Spark and Kindling need of the JVM
 */
public record Forks(Path jvmOptions) {
  /** What a fork's JVM has beside those options. */
  public static final List<String> FLAGS = List.of("-Xms2g", "-Xmx2g");

  /** Some of JMH's iterations, and the length of each. */
  public record Iterations(int count, Duration each) {}

  /** The score of each measured iteration of one new fork, in order. */
  public List<Double> run(
      Class<?> benchmark, Map<String, String> parameters, Iterations warmUp, Iterations measured) {
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .include(Pattern.quote(benchmark.getName() + "."))
            .forks(1)
            .jvmArgs(
                "@" + jvmOptions, "-Dlog4j2.configurationFile=dev/kindling/bench/log4j2.properties")
            .jvmArgsAppend(FLAGS.toArray(String[]::new))
            .warmupIterations(warmUp.count())
            .warmupTime(TimeValue.milliseconds(warmUp.each().toMillis()))
            .measurementIterations(measured.count())
            .measurementTime(TimeValue.milliseconds(measured.each().toMillis()))
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT);
    parameters.forEach(options::param);
    try {
      return new Runner(options.build())
          .runSingle().getBenchmarkResults().stream()
              .flatMap(fork -> fork.getIterationResults().stream())
              .map(iteration -> iteration.getPrimaryResult().getScore())
              .toList();
    } catch (RunnerException e) {
      throw new IllegalStateException("JMH: " + origin(e), e);
    }
  }

  /** JMH wraps what a benchmark threw, as a suppressed exception of its cause. */
  private static Throwable origin(Throwable e) {
    return Stream.concat(Stream.ofNullable(e.getCause()), Arrays.stream(e.getSuppressed()))
        .findFirst()
        .map(Forks::origin)
        .orElse(e);
  }
}
