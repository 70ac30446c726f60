package dev.kindling.bench.micro;

import dev.kindling.kernels.Tier;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** A way to evaluate one of two small tasks. */
public enum Model {
  ITERATORS(Task.PIPELINE, "chained iterators", Pipeline::iterators),
  LOOP(Task.PIPELINE, "one inlined loop", Pipeline::loop),
  JANINO_ONCE(Task.PIPELINE, "janino, compiled once", Pipeline::janino),
  JANINO_PER_CALL(
      Task.PIPELINE, "janino, compiled per call", in -> out -> Pipeline.janino(in).applyAsInt(out)),
  PRIMITIVES(Task.PIPELINE, Tier.PRIMITIVES),
  FUSED(Task.PIPELINE, Tier.FUSED),
  TREE(Task.SUM, "interpreted tree", Sum::interpreted),
  GENERATED(Task.SUM, "generated code", Sum::generated),
  KERNEL(Task.SUM, Tier.FUSED);

  private final Task task;
  private final String variant;
  private final @Nullable Tier tier;

  @SuppressWarnings("ImmutableEnumChecker") // These functions hold no state.
  private final Function<Task.Input, ToIntFunction<int[]>> prepare;

  Model(Task task, String variant, Function<Task.Input, ToIntFunction<int[]>> prepare) {
    this.task = task;
    this.variant = variant;
    this.tier = null;
    this.prepare = prepare;
  }

  Model(Task task, Tier tier) {
    this.task = task;
    this.variant = "kindling, " + tier;
    this.tier = tier;
    this.prepare = input -> new Kernel(task.shape(), tier, input);
  }

  public Task task() {
    return task;
  }

  /** Its name in results. */
  public String variant() {
    return variant;
  }

  /** The tier that it is pinned to, if it is one of Kindling's. */
  public @Nullable Tier tier() {
    return tier;
  }

  /** Gives what is timed: it writes the task's answer to an array, and returns its length. */
  ToIntFunction<int[]> prepare(Task.Input input) {
    return prepare.apply(input);
  }
}
