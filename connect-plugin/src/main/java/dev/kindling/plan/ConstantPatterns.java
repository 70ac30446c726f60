package dev.kindling.plan;

import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.BinaryExpression;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.StringRegexExpression;
import org.apache.spark.sql.catalyst.expressions.TimestampFormatterHelper;
import org.apache.spark.sql.catalyst.expressions.UTCTimestamp;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;

/**
 * Spark parses a constant pattern or time zone before it reads a row, so a wrong one fails with no
 * rows too.
 */
final class ConstantPatterns {
  private ConstantPatterns() {}

  static boolean isWrong(Expression node) {
    try {
      if (node instanceof TimestampFormatterHelper dates) {
        var _ = dates.formatterOption();
      } else if (node instanceof UTCTimestamp shift
          && ((BinaryExpression) shift).right() instanceof Literal zone
          && zone.value() != null) {
        var _ = DateTimeUtils.getZoneId(zone.value().toString());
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
