package dev.kindling.expression;

import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.MapType;
import org.jspecify.annotations.Nullable;

/**
 * A projection that is made anew after each error. Spark's functions that build a map keep the
 * entries of one that failed, since an error ends Spark's task. Here it may be deferred.
 */
final class RenewedProjection extends UnsafeProjection {
  private final Supplier<UnsafeProjection> factory;
  private @Nullable UnsafeProjection current;

  RenewedProjection(Supplier<UnsafeProjection> factory) {
    this.factory = factory;
    current = factory.get();
  }

  static boolean buildsMap(Expression node) {
    return node.stateful() && node.dataType() instanceof MapType;
  }

  @Override
  public UnsafeRow apply(InternalRow row) {
    UnsafeProjection projection = current == null ? factory.get() : current;
    current = null;
    UnsafeRow result = projection.apply(row);
    current = projection;
    return result;
  }
}
