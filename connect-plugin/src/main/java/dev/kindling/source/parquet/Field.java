package dev.kindling.source.parquet;

import dev.kindling.bridge.ColumnType;
import dev.kindling.bridge.NestedWriter;
import dev.kindling.kernels.vector.ValueType;
import java.util.List;
import org.apache.parquet.column.ColumnDescriptor;

/** How a file stores a column, or a part of a nested one. */
sealed interface Field {
  ValueType type();

  /**
   * Where a field lies among Parquet's levels. It has a <em>slot</em>, null or not, for each row,
   * or for each element of the nearest list or map around it.
   *
   * @param repetition the highest repetition level at which a slot starts
   * @param slot the lowest definition level at which there is a slot
   * @param present the lowest definition level at which the slot is not null
   */
  record Depth(int repetition, int slot, int present) {}

  /**
   * Values that the file holds.
   *
   * @param index its place among the leaves of its column
   */
  record Leaf(
      int index, ColumnDescriptor descriptor, Depth depth, Decoder decoder, ChunkSummary chunks)
      implements Field {
    @Override
    public ValueType type() {
      return decoder.type();
    }
  }

  /** What the file lacks, and is therefore null. */
  record Missing(ValueType type) implements Field {}

  /**
   * A struct, a list or a map.
   *
   * @param levels the index of a leaf below it, whose levels give its nulls and its lengths
   */
  record Group(
      ColumnType.Kind kind, Depth depth, List<Field> children, int levels, NestedWriter writer)
      implements Field {
    @Override
    public ValueType type() {
      return ValueType.BYTES;
    }
  }
}
