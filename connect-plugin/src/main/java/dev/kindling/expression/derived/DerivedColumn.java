package dev.kindling.expression.derived;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BytesVector;
import java.io.Serializable;

/**
 * A boolean or an integer that plain Java derives from the input, and that a kernel reads as a
 * column.
 */
public interface DerivedColumn extends Serializable {
  record Single(Text text, Probe probe) implements DerivedColumn {
    @Override
    public DerivedColumnReader reader() {
      return new ProbeReader(text, probe);
    }
  }

  record Pair(Text left, Relation relation, Text right) implements DerivedColumn {
    @Override
    public DerivedColumnReader reader() {
      return this::compare;
    }

    private void compare(Batch batch, long[] wanted, Column into) {
      BytesVector first = batch.column(left.column()).bytes();
      BytesVector second = batch.column(right.column()).bytes();
      long[] valid = into.valid();
      Bits.copy(first.validity(), 0, batch.size(), valid);
      long[] also = second.validity();
      for (int word = 0; word < Bits.words(batch.size()); word++) {
        valid[word] &= also == null ? -1L : also[word];
        long holds = 0;
        for (long rest = wanted[word] & valid[word]; rest != 0; rest &= rest - 1) {
          int row = Bits.lowest(word, rest);
          if (relation.holds(left.at(first, row), right.at(second, row))) {
            holds |= Long.lowestOneBit(rest);
          }
        }
        into.bits()[word] = holds;
      }
    }
  }

  /** A reader for one task. */
  DerivedColumnReader reader();

  default Lane lane() {
    return this instanceof Single(Text _, Probe.Length _) ? Lane.INT : Lane.BOOL;
  }
}
