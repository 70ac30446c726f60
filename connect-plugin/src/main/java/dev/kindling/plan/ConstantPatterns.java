package dev.kindling.plan;

import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.StringRegexExpression;
import org.apache.spark.sql.catalyst.expressions.TimestampFormatterHelper;

/**
 * Spark compiles a constant pattern before it reads a row, so a wrong one fails with no rows too.
 */
final class ConstantPatterns {
  private ConstantPatterns() {}

  static boolean isWrong(Expression node) {
    try {
      if (node instanceof TimestampFormatterHelper dates) {
        var _ = dates.formatterOption();
      } else if (node instanceof StringRegexExpression test
          && test.right() instanceof Literal literal
          && literal.value() != null) {
        var _ = Pattern.compile(test.escape(literal.value().toString()));
      }
      return false;
    } catch (Exception _) { // Scala throws checked exceptions unannounced.
      return true;
    }
  }
}
