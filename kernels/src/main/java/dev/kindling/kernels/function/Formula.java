package dev.kindling.kernels.function;

import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.lanes.Graph;
import dev.kindling.kernels.lanes.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Arithmetic on lanes that knows nothing of nulls and is safe on any bits. A fused kernel inlines
 * it; the primitives tier has one class for each of its {@link Overload}s.
 */
public final class Formula {
  /** Builds the lane operations. */
  public interface Body {
    Result apply(Value[] arguments);
  }

  /**
   * What a formula gives for each row.
   *
   * @param invalid where SQL has no answer, as on an overflow; see {@link OnError}
   * @param unsure where the formula does not hold, so that Spark must evaluate the row
   */
  public record Result(Value value, Value invalid, Value unsure) {
    public static Result of(Value value) {
      return new Result(value, value.graph().bool(false), value.graph().bool(false));
    }

    public Result invalidIf(Value condition) {
      return new Result(value, invalid.or(condition), unsure);
    }

    public Result unsureIf(Value condition) {
      return new Result(value, invalid, unsure.or(condition));
    }

    public List<Value> parts() {
      return List.of(value, invalid, unsure);
    }
  }

  /** A formula on particular lanes. */
  public static final class Overload {
    private final String name;
    private final List<Lane> parameters;
    private final Body body;
    private final Result sample;

    private Overload(String name, List<Lane> parameters, Body body) {
      this.name = name + "_" + parameters.getLast();
      this.parameters = parameters;
      this.body = body;
      Graph graph = new Graph();
      this.sample =
          body.apply(
              IntStream.range(0, parameters.size())
                  .mapToObj(i -> graph.input(parameters.get(i), i))
                  .toArray(Value[]::new));
    }

    public String name() {
      return name;
    }

    /** The formula over inputs numbered as its parameters, in a graph of its own. Read it only. */
    public Result sample() {
      return sample;
    }

    public Result inline(Value[] arguments) {
      return body.apply(arguments);
    }
  }

  private final String name;
  private final List<Overload> overloads = new ArrayList<>();

  Formula(String name, List<List<Lane>> signatures, Body body) {
    this.name = name;
    signatures.forEach(parameters -> overloads.add(new Overload(name, parameters, body)));
  }

  /** Signatures with {@code arity} parameters of one lane, for each of the lanes. */
  static List<List<Lane>> on(int arity, Lane... lanes) {
    return List.of(lanes).stream().map(lane -> Collections.nCopies(arity, lane)).toList();
  }

  public String name() {
    return name;
  }

  public List<Overload> overloads() {
    return Collections.unmodifiableList(overloads);
  }

  Overload overload(List<Lane> lanes) {
    for (Overload overload : overloads) {
      if (overload.parameters.equals(lanes)) {
        return overload;
      }
    }
    throw new IllegalArgumentException(name + " does not take " + lanes);
  }
}
