package dev.kindling.kernels.run;

import dev.kindling.kernels.lanes.Value;
import java.util.List;

/** One run of a numbered loop, with the values that its arrays and scalars stand for. */
public record Call(int loop, List<Value> reads, List<Value> writes, List<Value> scalars) {
  /** In place of a loop's number: the step function that the one scalar names runs instead. */
  public static final int LOOKUP = -1;

  public static Call lookup(Value value) {
    return new Call(LOOKUP, List.of(value.operand(0)), List.of(value), List.of(value.operand(1)));
  }
}
