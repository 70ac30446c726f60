package dev.kindling.source.parquet;

import dev.kindling.bridge.ColumnType.Kind;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.LazyVector;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import java.io.IOException;
import java.util.List;
import org.apache.parquet.column.page.PageReadStore;
import org.jspecify.annotations.Nullable;

/** Reads a column of structs, lists or maps. It assembles a field at a time, from the leaves up. */
final class NestedReader implements ColumnSource {
  private final Field.Group root;
  private final LeafReader[] leaves;

  /** The most rows in a batch of this row group; 0 until it is known. */
  private long batchRows;

  NestedReader(Field.Group root, List<Field.Leaf> leaves, Codecs codecs) {
    this.root = root;
    this.leaves =
        leaves.stream().map(leaf -> new LeafReader(leaf, codecs)).toArray(LeafReader[]::new);
  }

  @Override
  public void startGroup(@Nullable PageReadStore group) {
    batchRows = 0;
    for (LeafReader leaf : leaves) {
      leaf.startGroup(group);
    }
  }

  @Override
  public long seek(long row) throws IOException {
    if (batchRows == 0) {
      double bytes = 1;
      for (LeafReader leaf : leaves) {
        bytes += leaf.bytesPerRow();
      }
      batchRows = Math.max(1, (long) (Batch.MAX_BYTES / bytes));
    }
    return batchRows;
  }

  @Override
  public Vector vector(long row, int rows, int column, PageVector.Recovery recovery) {
    return new Rows(row, rows, column, recovery);
  }

  /** The rows of one batch. Only those that are selected are assembled. */
  private final class Rows extends LazyVector {
    private final long row;
    private final int column;
    private final PageVector.Recovery recovery;

    /** Once it is set, the leaves' cursors cannot be trusted. */
    private @Nullable Exception damage;

    Rows(long row, int rows, int column, PageVector.Recovery recovery) {
      super(ValueType.BYTES, rows);
      this.row = row;
      this.column = column;
      this.recovery = recovery;
    }

    @Override
    protected Vector decode() {
      if (damage == null) {
        try {
          return assemble(root, size(), null);
        } catch (IOException | RuntimeException e) {
          damage = e;
        }
      }
      return recovery.recover(column, damage);
    }

    @Override
    public long @Nullable [] validity() {
      if (!isLoaded() && damage == null) {
        try {
          return slots(root, size()).bits();
        } catch (IOException | RuntimeException e) {
          damage = e;
        }
      }
      return load().validity();
    }

    @Override
    public Vector gather(Selection selection) {
      // A row that a join repeats is assembled only once.
      if (!isLoaded() && damage == null && selection.ascends()) {
        try {
          return assemble(root, size(), selection);
        } catch (IOException | RuntimeException e) {
          damage = e;
        }
      }
      return load().gather(selection);
    }

    @Override
    public boolean read(int from, int rows, Column into) {
      Bits.copy(validity(), from, rows, into.valid());
      return true;
    }

    /** The selected slots of a field, or with null all. Its parent has counted them. */
    private Vector assemble(Field field, int slots, @Nullable Selection selection)
        throws IOException {
      return switch (field) {
        case Field.Missing _ -> nulls(field.type(), selection == null ? slots : selection.count());
        case Field.Leaf leaf -> {
          Vector values = leaves[leaf.index()].values(row, size());
          Declined.unless(values.size() == slots);
          yield selection == null ? values : values.gather(selection);
        }
        case Field.Group group when group.kind() == Kind.STRUCT -> {
          Validity all = slots(group, slots);
          Validity picked = selection == null ? all : all.select(selection);
          yield group
              .writer()
              .structs(children(group, slots, selection), picked.rows(), picked.bits());
        }
        case Field.Group group -> collections(group, slots, selection);
      };
    }

    private Vector collections(Field.Group group, int slots, @Nullable Selection selection)
        throws IOException {
      Validity all = slots(group, slots);
      int[] offsets = levels(group).offsets(group.depth(), slots);
      if (selection == null) {
        Vector[] parts = children(group, offsets[slots], null);
        return group.writer().collections(parts, offsets, slots, all.bits());
      }
      int count = selection.count();
      int[] picked = new int[count + 1];
      int[] elements = new int[offsets[slots]];
      int next = 0;
      for (int i = 0; i < count; i++) {
        int slot = selection.rows()[i];
        for (int element = offsets[slot]; element < offsets[slot + 1]; element++) {
          elements[next++] = element;
        }
        picked[i + 1] = next;
      }
      Vector[] parts = children(group, offsets[slots], new Selection(elements, next));
      return group.writer().collections(parts, picked, count, all.select(selection).bits());
    }

    private Vector[] children(Field.Group group, int slots, @Nullable Selection selection)
        throws IOException {
      Vector[] children = new Vector[group.children().size()];
      for (int i = 0; i < children.length; i++) {
        children[i] = assemble(group.children().get(i), slots, selection);
      }
      return children;
    }

    private Validity slots(Field.Group group, int expected) throws IOException {
      Validity slots = levels(group).slots(group.depth(), 0);
      Declined.unless(slots.rows() == expected);
      return slots;
    }

    private Levels levels(Field.Group group) throws IOException {
      return leaves[group.levels()].levels(row, size());
    }
  }

  private static Vector nulls(ValueType type, int count) {
    Vector entry = DictionaryVector.nulls(type, 0).entries();
    return new DictionaryVector(entry, count, new int[count], new long[Bits.words(count)]);
  }
}
