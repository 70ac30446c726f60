package dev.kindling.kernels.function;

import dev.kindling.kernels.data.Lane;
import java.util.List;

/**
 * A SQL function as a node of a shape: formulas, and what nulls and errors do. Its name is stored
 * in remembered shapes, so a name that has been released stays.
 */
public final class Function {
  /** The result's lane. It throws {@link IllegalArgumentException} for arguments it cannot take. */
  interface Typing {
    Lane result(List<Lane> arguments);
  }

  /** Builds the result from the arguments. */
  interface Body {
    Cell apply(Context context, List<Cell> arguments);
  }

  private final String name;
  private final int cost;
  private final boolean raises;
  private final Typing typing;
  private final Body body;

  Function(String name, int cost, boolean raises, Typing typing, Body body) {
    this.name = name;
    this.cost = cost;
    this.raises = raises;
    this.typing = typing;
    this.body = body;
  }

  public String name() {
    return name;
  }

  /** Roughly what Spark's generated code spends on it, in nanoseconds a row. */
  public int cost() {
    return cost;
  }

  /** Whether Spark can raise an error here. */
  public boolean raises() {
    return raises;
  }

  public Lane result(List<Lane> arguments) {
    return typing.result(arguments);
  }

  public Cell apply(Context context, List<Cell> arguments) {
    return body.apply(context, arguments);
  }

  @Override
  public String toString() {
    return name;
  }
}
