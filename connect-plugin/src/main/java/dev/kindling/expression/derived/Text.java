package dev.kindling.expression.derived;

import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.spark.Utf8;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.util.CollationFactory;
import org.apache.spark.sql.catalyst.util.CollationSupport;
import org.apache.spark.unsafe.types.UTF8String;

/** An input column after some edits. It is null where the column is. */
public record Text(int column, List<Edit> edits) implements Leaf {
  /** A function from strings to strings. */
  public sealed interface Edit extends Serializable {
    UTF8String apply(UTF8String value);
  }

  public record Slice(int position, int length) implements Edit {
    @Override
    public UTF8String apply(UTF8String value) {
      return Utf8.substring(value, position, length);
    }
  }

  public record Recase(boolean upper, boolean byIcu) implements Edit {
    @Override
    public UTF8String apply(UTF8String value) {
      // ICU takes seconds to load, and agrees with this.
      if (value.isFullAscii()) {
        return upper ? value.toUpperCaseAscii() : value.toLowerCaseAscii();
      }
      int binary = CollationFactory.UTF8_BINARY_COLLATION_ID;
      return upper
          ? CollationSupport.Upper.exec(value, binary, byIcu)
          : CollationSupport.Lower.exec(value, binary, byIcu);
    }
  }

  public record Trim(boolean left, boolean right) implements Edit {
    @Override
    public UTF8String apply(UTF8String value) {
      return left && right ? value.trim() : left ? value.trimLeft() : value.trimRight();
    }
  }

  public Text then(Edit edit) {
    return new Text(column, Stream.concat(edits.stream(), Stream.of(edit)).toList());
  }

  /** A row of its column's vector that is not null. */
  UTF8String at(BytesVector vector, int row) {
    UTF8String value =
        UTF8String.fromBytes(vector.data(), vector.starts()[row], vector.lengths()[row]);
    for (int i = 0; i < edits.size(); i++) {
      value = edits.get(i).apply(value);
    }
    return value;
  }
}
