package dev.kindling.kernels.emit;

import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.lanes.Op;
import java.util.List;

/**
 * The code of one method, with its arrays and scalars numbered from zero. Groups that differ only
 * in which columns and slots they use have equal loops, and share one method and one JIT compile.
 *
 * @param stores the instructions whose values are written, to the arrays after those read
 */
record Loop(List<Instruction> code, List<Integer> stores) {
  /** An operation on earlier instructions, by their indices; -1 stands for no operand. */
  record Instruction(Op op, Lane lane, int a, int b, int c, long immediate) {}

  /** Whether a lane is 64 bits wide. The loop then steps by those, and ints fill half a vector. */
  boolean isWide() {
    for (Instruction instruction : code) {
      if (instruction.lane == Lane.LONG || instruction.lane == Lane.DOUBLE) {
        return true;
      }
    }
    return false;
  }
}
