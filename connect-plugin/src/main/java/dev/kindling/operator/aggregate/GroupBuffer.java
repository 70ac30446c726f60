package dev.kindling.operator.aggregate;

import dev.kindling.kernels.vector.VectorBuilder;

/** One group's state of a function whose buffer grows, such as a list or a sketch. */
abstract class GroupBuffer {
  /** About what a buffer's own object and the headers of its arrays take. */
  private static final int OVERHEAD = 96;

  private final GroupStates states;
  private long bytes;

  GroupBuffer(GroupStates states) {
    this.states = states;
    holds(0);
  }

  /** Takes in a buffer that Spark, or {@link #serialize}, has written. */
  abstract void merge(byte[] data, int start, int length);

  /** The buffer as Spark's function reads it. No row is added afterwards. */
  abstract byte[] serialize();

  /** Appends the function's value. No row is added afterwards. */
  abstract void evaluate(VectorBuilder to);

  /** All of its state, for a spill. It is not used afterwards. */
  abstract byte[] save();

  /** Gives a new buffer what {@link #save} gave. */
  abstract void restore(byte[] data, int start, int length);

  /** The heap that it holds. */
  final long bytes() {
    return bytes;
  }

  /** Reports the size of its contents, whenever that changes. */
  final void holds(long contents) {
    states.charge(OVERHEAD + contents - bytes);
    bytes = OVERHEAD + contents;
  }
}
