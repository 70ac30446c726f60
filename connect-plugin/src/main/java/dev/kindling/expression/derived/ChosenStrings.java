package dev.kindling.expression.derived;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.LazyVector;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.kernels.vector.VectorBuilder;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Makes the strings of which a kernel has chosen one for each row, for one task. */
public final class ChosenStrings {
  /** Editing a whole dictionary pays only if it is small. */
  private static final int MAX_ENTRIES = 4 * Block.ROWS;

  private final List<Leaf> leaves;

  /** The one leaf that is a column, if the others are constants; else -1. */
  private final int onlyText;

  private final boolean allConstant;

  /** An entry for each leaf, and then the edited entries of {@link #source}. */
  private @Nullable BytesVector entries;

  private @Nullable Vector source;

  public ChosenStrings(List<Leaf> leaves) {
    this.leaves = leaves;
    int[] texts =
        IntStream.range(0, leaves.size()).filter(i -> leaves.get(i) instanceof Text).toArray();
    onlyText = texts.length == 1 ? texts[0] : -1;
    allConstant = texts.length == 0;
  }

  /** The strings of a batch, made only for the rows that are read. A null choice gives a null. */
  public Vector of(Batch input, Column choices) {
    return new LazyVector(ValueType.BYTES, input.size()) {
      @Override
      protected Vector decode() {
        return make(input, choices, Selection.range(0, size()));
      }

      @Override
      public Vector gather(Selection selection) {
        return isLoaded() ? load().gather(selection) : make(input, choices, selection);
      }
    };
  }

  private Vector make(Batch input, Column choices, Selection selection) {
    @Nullable Vector[] columns = new Vector[leaves.size()];
    for (int leaf = 0; leaf < columns.length; leaf++) {
      columns[leaf] =
          leaves.get(leaf) instanceof Text text
              ? input.column(text.column()).gather(selection)
              : null;
    }
    DictionaryVector ids =
        onlyText >= 0
                && columns[onlyText] instanceof DictionaryVector dictionary
                && dictionary.entries().size() <= MAX_ENTRIES
            ? dictionary
            : null;
    boolean shared = allConstant || ids != null;
    // Else each row that is no constant gets an entry of its own, and the constants are still held
    // once.
    VectorBuilder own = shared ? null : constants();
    int[] chosen = new int[selection.count()];
    long[] valid = new long[Bits.words(chosen.length)];
    for (int i = 0; i < chosen.length; i++) {
      int row = selection.rows()[i];
      if (!Bits.get(choices.valid(), row)) {
        continue;
      }
      int leaf = choices.ints()[row];
      Vector column = columns[leaf];
      if (column == null) {
        chosen[i] = leaf;
        Bits.set(valid, i, ((Leaf.Constant) leaves.get(leaf)).value() != null);
      } else if (!column.isNull(i)) {
        Bits.set(valid, i, true);
        if (own == null) {
          chosen[i] = columns.length + Objects.requireNonNull(ids).ids()[i];
        } else {
          chosen[i] = own.size();
          append(own, ((Text) leaves.get(leaf)).at(column.bytes(), i));
        }
      }
    }
    long[] validity = Bits.allSet(valid, chosen.length) ? null : valid;
    return own == null
        ? new DictionaryVector(
            entries(ids == null ? null : ids.entries()), chosen.length, chosen, validity)
        : new DictionaryVector(own.build(), chosen.length, chosen, validity).bytes();
  }

  @SuppressWarnings("ReferenceEquality") // That is the dictionary's identity.
  private BytesVector entries(@Nullable Vector dictionary) {
    if (entries == null || dictionary != source) {
      VectorBuilder all = constants();
      for (int id = 0; dictionary != null && id < dictionary.size(); id++) {
        append(
            all,
            dictionary.isNull(id)
                ? null
                : ((Text) leaves.get(onlyText)).at(dictionary.bytes(), id));
      }
      source = dictionary;
      entries = all.build().bytes();
    }
    return entries;
  }

  private VectorBuilder constants() {
    VectorBuilder constants = new VectorBuilder(ValueType.BYTES);
    leaves.forEach(
        leaf ->
            append(constants, leaf instanceof Leaf.Constant constant ? constant.value() : null));
    return constants;
  }

  private static void append(VectorBuilder strings, @Nullable UTF8String value) {
    int start = strings.appendRoom(value == null ? 0 : value.numBytes());
    if (value != null) {
      value.writeToMemory(strings.data(), (long) Platform.BYTE_ARRAY_OFFSET + start);
    }
  }
}
