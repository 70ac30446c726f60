package dev.kindling.expression;

import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.ConditionalExpression;
import org.apache.spark.sql.catalyst.expressions.EquivalentExpressions;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Spark computes a subexpression that occurs twice before all else, even for a row that reaches
 * neither place. A kernel is lazier, and must be told to raise for such a row too.
 */
final class CommonSubexpressions {
  private CommonSubexpressions() {}

  /** The common subexpressions, if any row might not reach them otherwise. */
  static List<Expression> hoisted(List<Expression> roots, SQLConf conf) {
    return maySkip(roots) ? all(roots, conf) : List.of();
  }

  static boolean maySkip(List<Expression> roots) {
    return roots.stream().anyMatch(CommonSubexpressions::skips);
  }

  /** In the order of their first use. */
  static List<Expression> all(List<Expression> roots, SQLConf conf) {
    if (roots.isEmpty() || !conf.subexpressionEliminationEnabled()) {
      return List.of();
    }
    var equivalents = new EquivalentExpressions(conf.subexpressionEliminationSkipForShotcutExpr());
    for (Expression root : roots) {
      equivalents.addExprTree(root, equivalents.addExprTree$default$2());
    }
    List<Expression> common = new ArrayList<>(Scala.list(equivalents.getCommonSubexpressions()));
    if (common.size() > 1) {
      // Spark lists them by a hash that depends on their constants, which must not reorder the
      // shape.
      IdentityHashMap<Expression, Integer> firstUse = new IdentityHashMap<>();
      roots.forEach(root -> number(root, firstUse));
      common.sort(Comparator.comparingInt(each -> firstUse.getOrDefault(each, 0)));
    }
    return common;
  }

  /**
   * Executors generate code under the session's settings, which may not be these. So where nothing
   * is to be shared, each root goes in a branch that is always taken: Spark looks into none.
   */
  static List<Expression> hiddenIfOff(List<Expression> roots, SQLConf conf) {
    return conf.subexpressionEliminationEnabled()
        ? roots
        : roots.stream()
            .<Expression>map(
                root -> new If(Literal.TrueLiteral(), root, new Literal(null, root.dataType())))
            .toList();
  }

  private static void number(Expression node, IdentityHashMap<Expression, Integer> numbers) {
    numbers.putIfAbsent(node, numbers.size());
    Scala.list(node.children()).forEach(child -> number(child, numbers));
  }

  /** Without one of these, a kernel flags every row for which any of its functions fails. */
  private static boolean skips(Expression root) {
    return root.exists(
        e -> e instanceof And || e instanceof Or || e instanceof ConditionalExpression);
  }
}
