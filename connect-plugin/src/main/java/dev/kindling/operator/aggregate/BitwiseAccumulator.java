package dev.kindling.operator.aggregate;

import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;

/** {@code bit_and}, {@code bit_or} or {@code bit_xor}. */
final class BitwiseAccumulator implements ValueAccumulator {
  enum Operation {
    AND,
    OR,
    XOR
  }

  record Of(int column, ValueType type, Operation operation)
      implements Accumulator.Factory<ValueAccumulator> {
    @Override
    public ValueAccumulator create(Accumulators task) {
      return new BitwiseAccumulator(this, task);
    }
  }

  private final Of spec;
  private final ArgumentValues values;
  private final GroupStates.Longs results;

  private BitwiseAccumulator(Of spec, Accumulators task) {
    this.spec = spec;
    values = task.argument(spec.column()).asNumbers();
    results = task.states().longs(spec.operation() == Operation.AND ? -1 : 0);
  }

  @Override
  public void add(GroupedRows rows) {
    long[] bits = results.array();
    long[] numbers = values.longs();
    int[] list = rows.list();
    Operation operation = spec.operation();
    for (int i = 0; i < rows.count; i++) {
      long left = bits[rows.groups[i]];
      long right = numbers[list[i]];
      bits[rows.groups[i]] =
          operation == Operation.AND
              ? left & right
              : operation == Operation.OR ? left | right : left ^ right;
    }
  }

  @Override
  public FlatVector values(int from, int rows) {
    return new FlatVector(spec.type(), rows, results.copy(from, rows), null);
  }
}
