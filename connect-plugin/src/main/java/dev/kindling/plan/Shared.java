package dev.kindling.plan;

import dev.kindling.kernels.shape.Term;
import dev.kindling.support.Scala;
import dev.kindling.translate.Translation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.ConditionalExpression;
import org.apache.spark.sql.catalyst.expressions.EquivalentExpressions;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Or;

/**
 * Spark computes a subexpression that occurs twice before all else, even for a row that reaches
 * neither place. A kernel is lazier, and must be told to raise for such a row too.
 */
final class Shared {
  private Shared() {}

  /** The shared subexpressions that kernels can compute and that can raise, as checks. */
  static List<Feed.Gate> raising(List<? extends Expression> roots, Draft draft, Policy policy) {
    List<Feed.Gate> checks = new ArrayList<>();
    for (Expression shared : hoisted(roots, policy)) {
      if (draft.translate(shared) instanceof Translation.Taken(Term term) && term.raises()) {
        checks.add(new Feed.Gate(shared, term, false));
      }
    }
    if (checks.size() < 2) {
      return checks;
    }
    // Spark lists them by a hash that depends on their constants, which must not reorder the shape.
    IdentityHashMap<Expression, Integer> firstUse = new IdentityHashMap<>();
    roots.forEach(root -> number(root, firstUse));
    checks.sort(Comparator.comparingInt(check -> firstUse.getOrDefault(check.expression(), 0)));
    return checks;
  }

  /** The shared subexpressions, if any row might not reach them otherwise. */
  static List<Expression> hoisted(List<? extends Expression> roots, Policy policy) {
    if (!policy.conf().subexpressionEliminationEnabled()
        || roots.stream().noneMatch(Shared::skips)) {
      return List.of();
    }
    var equivalents =
        new EquivalentExpressions(policy.conf().subexpressionEliminationSkipForShotcutExpr());
    for (Expression root : roots) {
      equivalents.addExprTree(policy.unmarked(root), equivalents.addExprTree$default$2());
    }
    return Scala.list(equivalents.getCommonSubexpressions());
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
