package dev.kindling.strings;

import dev.kindling.columns.Blocks;
import dev.kindling.columns.Dictionaries;
import dev.kindling.columns.FlatVector;
import dev.kindling.columns.LaneVector;
import dev.kindling.columns.SelectedVector;
import dev.kindling.columns.Selection;
import dev.kindling.kernels.data.Column;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Strings of which a kernel has chosen one for each row. Each is made only when it is read. */
public final class ChosenVector extends FlatVector implements Dictionaries.View {
  private final List<Leaf> leaves;
  private final LaneVector choices;
  private final Selection selection;

  /** For each leaf that is a text, its column. */
  private final ColumnVector[] sources;

  /**
   * A view for one batch of the input.
   *
   * @param choices for each selected row its leaf, or null for a null
   */
  public ChosenVector(
      DataType type,
      List<Leaf> leaves,
      LaneVector choices,
      ColumnarBatch input,
      Selection selection) {
    super(type);
    this.leaves = leaves;
    this.choices = choices;
    this.selection = selection;
    sources = new ColumnVector[leaves.size()];
    for (int i = 0; i < sources.length; i++) {
      if (leaves.get(i) instanceof Text text) {
        sources[i] = new SelectedVector(input.column(text.column()), selection);
      }
    }
  }

  @Override
  protected int rows() {
    return selection.count();
  }

  @Override
  public boolean hasNull() {
    return true;
  }

  @Override
  public boolean isNullAt(int row) {
    if (choices.isNullAt(row)) {
      return true;
    }
    int choice = choices.getInt(row);
    return switch (leaves.get(choice)) {
      case Leaf.Constant constant -> constant.value() == null;
      case Text _ -> sources[choice].isNullAt(row);
    };
  }

  @Override
  public @Nullable UTF8String getUTF8String(int row) {
    if (isNullAt(row)) {
      return null;
    }
    int choice = choices.getInt(row);
    return switch (leaves.get(choice)) {
      case Leaf.Constant constant -> constant.value();
      case Text text -> text.at(sources[choice], row);
    };
  }

  /** The constants are numbered by their leaves, and one column's entries after those. */
  @Override
  public @Nullable Object readIds(Column into) {
    List<ColumnVector> columns = Stream.of(sources).filter(Objects::nonNull).toList();
    Object dictionary =
        switch (columns.size()) {
          case 0 -> leaves;
          case 1 -> Dictionaries.readIds(columns.getFirst(), 0, rows(), into);
          default -> null;
        };
    if (dictionary != null) {
      int[] ids = into.ints();
      for (int row = 0; row < rows(); row++) {
        int choice = choices.isNullAt(row) ? 0 : choices.getInt(row);
        ids[row] = sources[choice] == null ? choice : sources.length + ids[row];
      }
      Blocks.readValidity(this, 0, rows(), into.valid());
    }
    return dictionary;
  }
}
