package dev.kindling.expression;

import dev.kindling.spark.Catalyst;
import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.BloomFilterMightContain;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.StringPredicate;
import org.apache.spark.sql.catalyst.expressions.XxHash64;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ScalarSubquery;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.IntegralType;

/** The order in which Spark's generated code tests the parts of a filter. */
public final class Conjuncts {
  private Conjuncts() {}

  /** A column's null test comes just before its first use, and the unused ones come last. */
  public static List<Expression> inOrder(FilterExec filter) {
    List<Expression> nullTests = new ArrayList<>();
    List<Expression> others = new ArrayList<>();
    for (Expression conjunct : Scala.list(filter.splitConjunctivePredicates(filter.condition()))) {
      boolean nullTest =
          conjunct instanceof IsNotNull test && filter.isNullIntolerant(test.child());
      (nullTest ? nullTests : others).add(conjunct);
    }
    Set<ExprId> untested = new HashSet<>();
    nullTests.forEach(test -> columns(test).forEach(column -> untested.add(column.exprId())));
    List<Expression> ordered = new ArrayList<>();
    for (Expression conjunct : others) {
      for (Attribute column : columns(conjunct)) {
        if (untested.remove(column.exprId())) {
          IsNotNull test = new IsNotNull(column);
          nullTests.removeIf(test::semanticEquals);
          ordered.add(test);
        }
      }
      ordered.add(conjunct);
    }
    ordered.addAll(nullTests);
    return ordered;
  }

  /** Otherwise Spark evaluates the condition as one expression, which goes on after a null. */
  public static boolean areTestedInTurn(FilterExec filter, SQLConf conf) {
    return Catalyst.generatesStage(conf, filter.schema())
        && !filter.condition().exists(e -> e instanceof CodegenFallback && e.children().nonEmpty());
  }

  /** Whether it is sure to raise nothing and keep no state, so that it may see fewer rows. */
  public static boolean isHarmless(Expression conjunct) {
    return !conjunct.exists(
        node ->
            switch (node) {
              case Attribute _, Literal _, BinaryComparison _, In _, InSet _, StringPredicate _ ->
                  false;
              case And _,
                  Or _,
                  Not _,
                  IsNull _,
                  IsNotNull _,
                  ScalarSubquery _,
                  BloomFilterMightContain _,
                  XxHash64 _ ->
                  false;
              case Alias _, SortOrder _ -> false;
              case Cast cast ->
                  !(cast.dataType() instanceof IntegralType
                      && cast.child().dataType() instanceof IntegralType
                      && Cast.canUpCast(cast.child().dataType(), cast.dataType()));
              default -> true;
            });
  }

  /**
   * For a condition that Spark evaluates as one expression: its parts, if their order cannot show.
   */
  public static List<Expression> asOne(Expression condition) {
    return condition instanceof And and && isHarmless(condition)
        ? Stream.concat(asOne(and.left()).stream(), asOne(and.right()).stream()).toList()
        : List.of(condition);
  }

  private static List<Attribute> columns(Expression expression) {
    return Scala.list(expression.references().toSeq());
  }
}
