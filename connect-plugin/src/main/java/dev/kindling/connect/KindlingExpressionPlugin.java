package dev.kindling.connect;

import dev.kindling.expression.OnKernel;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.connect.planner.SparkConnectPlanner;
import org.apache.spark.sql.connect.plugin.ExpressionPlugin;

/** Plans the expression of {@code kindling.proto}. */
public final class KindlingExpressionPlugin implements ExpressionPlugin {
  @Override
  public Optional<Expression> transform(byte[] expression, SparkConnectPlanner planner) {
    return Wire.open(
        Wire.extension(expression),
        message ->
            switch (message) {
              case KindlingMessage.OnKernel onKernel ->
                  new OnKernel(planner.transformExpression(onKernel.input()));
              case KindlingMessage.Route _, KindlingMessage.Report _ ->
                  throw new IllegalArgumentException(
                      "Kindling's %s is a relation, but was sent as an expression"
                          .formatted(message.getClass().getSimpleName()));
            });
  }
}
