package dev.kindling.expression.translate;

import dev.kindling.expression.derived.BloomProbe;
import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.shape.Term;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BloomFilterMightContain;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.XxHash64;
import org.jspecify.annotations.Nullable;

/** The Bloom filters that Spark's optimiser puts below a join. */
final class RuntimeFilters {
  private RuntimeFilters() {}

  static @Nullable Term translate(Expression expression, Translator in) {
    if (!(expression instanceof BloomFilterMightContain probe
        && probe.bloomFilterExpression() instanceof Literal filter
        && probe.valueExpression() instanceof XxHash64 hash
        && hash.children().size() == 1
        && hash.children().head() instanceof Attribute key
        && Lanes.alwaysFits(key.dataType())
        && (Lanes.of(key.dataType()) == Lane.INT || Lanes.of(key.dataType()) == Lane.LONG))) {
      return null;
    }
    return filter.value() instanceof byte[] bytes
        ? in.column(new BloomProbe(in.position(key), hash.seed(), bytes))
        : new Term.Null(Lane.BOOL);
  }
}
