package dev.kindling.bench.suites;

import static dev.kindling.bench.results.Unit.NANOS_A_ROW;
import static java.util.Comparator.comparingDouble;

import dev.kindling.bench.micro.Forks.Iterations;
import dev.kindling.bench.micro.Model;
import dev.kindling.bench.micro.ModelBenchmark;
import dev.kindling.bench.micro.Task;
import dev.kindling.bench.results.Case;
import dev.kindling.bench.results.Measurement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Iterators, trees, generated code and kernels, on two small tasks. */
final class ExecutionModels implements Suite {
  @Override
  public String name() {
    return "execution-models";
  }

  @Override
  public String question() {
    return "On one small task, how do iterators, trees, generated code and kernels compare?";
  }

  @Override
  public String method() {
    return """
        JMH on one thread, each model in forks of its own, taking turns. All read the same arrays \
        of random integers below 100 and write their answer to an array, which is checked after \
        every iteration. A kernel's time includes copying each block in and out, and starts once it \
        allocates nothing. The tree and the generated code for a + b are Spark's own. A sample is \
        one iteration's mean. The fused kernel is compared with the fastest other model, and the \
        others with the first.""";
  }

  @Override
  public void run(Bench bench) throws InterruptedException {
    for (Task task : Task.values()) {
      bench.measure(
          Case.of(task.title(), NANOS_A_ROW).with("rows", Task.ROWS), of -> race(bench, of, task));
    }
  }

  private static List<Measurement> race(Bench bench, Case of, Task task) {
    List<Model> models = Stream.of(Model.values()).filter(it -> it.task() == task).toList();
    Map<Model, List<Double>> samples = new EnumMap<>(Model.class);
    for (int fork = 0; fork < bench.options().pick(2, 1); fork++) {
      for (Model model : models) {
        samples.computeIfAbsent(model, _ -> new ArrayList<>()).addAll(fork(bench, model));
      }
    }
    Stream<Measurement> times =
        samples.entrySet().stream()
            .map(
                it ->
                    of.measured(it.getKey().variant(), it.getValue())
                        .on(Objects.toString(it.getKey().tier(), null)));
    List<Measurement> all = new ArrayList<>(Compare.toFirst(times, null));
    Measurement fused = all.removeLast();
    Measurement rival = all.stream().min(comparingDouble(Measurement::median)).orElseThrow();
    all.add(fused.against(rival.variant()).atLeast(1.0));
    return all;
  }

  private static List<Double> fork(Bench bench, Model model) {
    bench.say("  a fork for " + model.variant());
    // This one runs a compiler, which the JIT needs longer for than a loop.
    int warmUps = model == Model.JANINO_PER_CALL ? 20 : 4;
    return bench
        .forks()
        .run(
            ModelBenchmark.class,
            Map.of("model", model.name()),
            new Iterations(warmUps, Duration.ofMillis(bench.options().pick(250, 100))),
            new Iterations(4, Duration.ofMillis(bench.options().pick(200, 100))));
  }
}
