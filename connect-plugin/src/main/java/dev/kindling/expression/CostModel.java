package dev.kindling.expression;

import dev.kindling.spark.Scala;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.catalyst.expressions.Lower;
import org.apache.spark.sql.catalyst.expressions.Predicate;
import org.apache.spark.sql.catalyst.expressions.RoundBase;
import org.apache.spark.sql.catalyst.expressions.TimeZoneAwareExpression;
import org.apache.spark.sql.catalyst.expressions.Upper;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/**
 * The costs by which the planner weighs Kindling's operators against the transitions that they
 * need, roughly, in nanoseconds a row. Each kernel function and each operator's rule states its own
 * gain.
 */
public final class CostModel {
  private CostModel() {}

  /** For generated code to read rows back from so many columns. */
  public static int toRows(int columns) {
    return 3 + columns;
  }

  /** For rows to be written out, and copied into so many columns. */
  public static int toColumns(int columns) {
    return 4 + 2 * columns;
  }

  /** What Spark spends on an expression beyond the lane functions that kernels compute it with. */
  static int savedBeyondLanes(Expression expression) {
    int saved =
        switch (expression) {
          // Spark makes a BigDecimal or two for each of these.
          case BinaryArithmetic _, RoundBase _, Cast _ when hasDecimal(expression) -> 25;
          case RoundBase _ -> 60;
          case TimeZoneAwareExpression _
              when expression.children().exists(child -> isTimestamp(child.dataType())) ->
              20;
          case Like _, Upper _, Lower _ -> 20;
          case Predicate _ when expression.children().exists(CostModel::isCompared) -> 2;
          default -> 0;
        };
    for (Expression child : Scala.list(expression.children())) {
      saved += savedBeyondLanes(child);
    }
    return saved;
  }

  private static boolean hasDecimal(Expression e) {
    return e.dataType() instanceof DecimalType
        || e.children().head().dataType() instanceof DecimalType;
  }

  private static boolean isCompared(Expression argument) {
    return argument.dataType() instanceof StringType || argument.dataType() instanceof DecimalType;
  }

  private static boolean isTimestamp(DataType type) {
    return type instanceof TimestampType || type instanceof TimestampNTZType;
  }
}
