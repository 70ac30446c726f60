package dev.kindling.expression.scalar;

import dev.kindling.expression.translate.Lanes;
import dev.kindling.kernels.text.Needle;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** The arguments that a fast path needs to be constants. Each method gives null for any other. */
@SuppressWarnings("BadInstanceof") // A pattern names a result that is not null.
final class Constants {
  private Constants() {}

  static @Nullable Integer integer(Expression argument) {
    return argument instanceof Literal literal && literal.value() instanceof Integer value
        ? value
        : null;
  }

  /** A string with the binary collation. */
  static @Nullable UTF8String text(Expression argument) {
    return argument instanceof Literal literal
            && Lanes.isText(literal.dataType())
            && literal.value() instanceof UTF8String value
        ? value
        : null;
  }

  static @Nullable UTF8String ascii(Expression argument) {
    return text(argument) instanceof UTF8String value && value.isFullAscii() ? value : null;
  }

  /**
   * Valid UTF-8 that is not empty. In other valid UTF-8, it matches only at a character's start.
   */
  static @Nullable Needle needle(Expression argument) {
    return text(argument) instanceof UTF8String value && value.numBytes() > 0 && value.isValid()
        ? new Needle(value.getBytes())
        : null;
  }

  /** Whether each of its arguments that is a string has the binary collation. */
  static boolean readsText(Expression function) {
    return function
        .children()
        .forall(each -> !(each.dataType() instanceof StringType type) || Lanes.isText(type));
  }
}
