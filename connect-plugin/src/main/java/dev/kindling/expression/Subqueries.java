package dev.kindling.expression;

import dev.kindling.bridge.CatalystValues;
import dev.kindling.bridge.ValueTypes;
import dev.kindling.expression.translate.Lanes;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.spark.Scala;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.ScalarSubquery;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Turns scalar subqueries into constants, so that their results are slots like any other. */
final class Subqueries {
  private Subqueries() {}

  static Stream<ScalarSubquery> in(Expression root) {
    if (root instanceof ScalarSubquery subquery) {
      return Stream.of(subquery);
    }
    return root.containsPattern(TreePattern.PLAN_EXPRESSION())
        ? Scala.list(root.children()).stream().flatMap(Subqueries::in)
        : Stream.empty();
  }

  static Expression replace(Expression root, Function<ScalarSubquery, Literal> results) {
    return root.transformUp(
        Scala.rule(
            node ->
                switch (node) {
                  case ScalarSubquery subquery -> results.apply(subquery);
                  // Spark merges subqueries over one table into one that gives a struct.
                  case GetStructField field when field.child() instanceof Literal ->
                      new Literal(field.eval(InternalRow.empty()), field.dataType());
                  default -> node;
                }));
  }

  /** Some value of the subquery's type. */
  static Literal placeholder(ScalarSubquery subquery) {
    return new Literal(anyValue(subquery.dataType()), subquery.dataType());
  }

  /**
   * Spark's rules may have replaced the subquery, by one with the same id that reuses another's
   * result.
   */
  static Literal result(ScalarSubquery subquery, List<? extends Expression> finished) {
    for (Expression each : finished) {
      if (each instanceof ScalarSubquery ran
          && ran.exprId().equals(subquery.exprId())
          && ran.dataType().equals(subquery.dataType())) {
        return new Literal(ran.eval(InternalRow.empty()), ran.dataType());
      }
    }
    throw new IllegalStateException("the operator does not hold subquery " + subquery.exprId());
  }

  private static @Nullable Object anyValue(DataType type) {
    return switch (type) {
      case StructType struct ->
          new GenericInternalRow(
              Stream.of(struct.fields()).map(field -> anyValue(field.dataType())).toArray());
      case StringType _ -> UTF8String.EMPTY_UTF8;
      case BinaryType _ -> new byte[0];
      case DecimalType decimal -> Decimal.createUnsafe(0, decimal.precision(), decimal.scale());
      default ->
          Lanes.of(type) == null
              ? null
              : CatalystValues.get(
                  new FlatVector(ValueTypes.of(type), 1, new long[1], null), 0, type);
    };
  }
}
