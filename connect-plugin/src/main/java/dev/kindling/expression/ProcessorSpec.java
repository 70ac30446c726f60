package dev.kindling.expression;

import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * What a {@link BatchProcessor} is to compute.
 *
 * @param conjuncts tested in turn; one that is false or null drops the row
 * @param deferred the positions of the outputs that Spark evaluates only where they are used
 * @param alsoShared further expressions that take part in Spark's elimination of common
 *     subexpressions among the outputs
 */
public record ProcessorSpec(
    List<Attribute> input,
    List<Expression> conjuncts,
    List<Expression> outputs,
    Set<Integer> deferred,
    List<Expression> alsoShared) {

  /** All of them, since {@link #map} replaces the subqueries of all. */
  Stream<Expression> expressions() {
    return Stream.of(conjuncts, outputs, alsoShared).flatMap(List::stream);
  }

  ProcessorSpec map(UnaryOperator<Expression> rewrite) {
    return new ProcessorSpec(
        input,
        conjuncts.stream().map(rewrite).toList(),
        outputs.stream().map(rewrite).toList(),
        deferred,
        alsoShared.stream().map(rewrite).toList());
  }
}
