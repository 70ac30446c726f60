package dev.kindling.kernels.run;

import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.lanes.Op;
import dev.kindling.kernels.lanes.Value;
import java.util.List;

/** Boolean logic between primitives. It takes 64 rows at a time, so it needs no vectors. */
public final class WordLoops implements Loops {
  public static final Loops INSTANCE = new WordLoops();

  private static final List<Op> OPS = List.of(Op.AND, Op.OR, Op.XOR, Op.NOT);

  private WordLoops() {}

  /** The loop for a boolean operation. It reads two arrays: for a NOT, the same one twice. */
  public static int loopFor(Value value) {
    if (value.lane() != Lane.BOOL || value.operand(0).lane() != Lane.BOOL) {
      throw new IllegalArgumentException(value.op() + " on numbers belongs in a formula");
    }
    return OPS.indexOf(value.op());
  }

  @Override
  public void run(int loop, Object[] arrays, long[] scalars, int rows) {
    long[] x = (long[]) arrays[0];
    long[] y = (long[]) arrays[1];
    long[] result = (long[]) arrays[2];
    Op op = OPS.get(loop);
    for (int word = 0; word < rows >>> 6; word++) {
      result[word] =
          op == Op.AND
              ? x[word] & y[word]
              : op == Op.OR ? x[word] | y[word] : x[word] ^ (op == Op.XOR ? y[word] : -1L);
    }
  }
}
