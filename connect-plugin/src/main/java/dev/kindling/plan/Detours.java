package dev.kindling.plan;

import dev.kindling.columns.Lanes;
import dev.kindling.exec.Kernel;
import dev.kindling.exec.KindlingProject;
import dev.kindling.exec.KindlingProject.Origin;
import dev.kindling.support.Catalyst;
import dev.kindling.support.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/**
 * Spark's code for what has no kernel, run between two of Kindling's operators, so that the rows
 * stay in columns for the one above.
 */
final class Detours {
  /** In nanoseconds a row: a row is read from the columns, and the results are written to them. */
  private static final int COST = 8;

  private Detours() {}

  /** The rows of a feed that pass the declined conjuncts too, if those can take a detour. */
  static @Nullable Feed filter(
      FilterExec filter, Feed feed, List<Decline> declines, Policy policy) {
    List<Expression> conjuncts = declines.stream().map(Decline::expression).toList();
    if (!conjuncts.stream().allMatch(Detours::runsAlone)
        || !Conjuncts.areTestedInTurn(filter, policy.conf())
        || !Shared.hoisted(conjuncts, policy).isEmpty()) {
      return null;
    }
    Feed below = feed.closed(Scala.list(filter.child().output()), policy);
    List<Attribute> input = below.input();
    List<Origin> origins =
        IntStream.range(0, input.size()).<Origin>mapToObj(Origin.Passed::new).toList();
    var work =
        new KindlingProject.Projecting(
            new Kernel(null, input, conjuncts, List.of(), List.of()),
            Conjuncts.and(conjuncts),
            List.copyOf(Scala.list(filter.output())),
            origins);
    return over(below, work, declines);
  }

  /**
   * A projection's rows, if its declined entries can take a detour.
   *
   * @param entries columns of the feed, and aliases that Spark is to evaluate for every row
   */
  static @Nullable Feed project(List<NamedExpression> entries, Feed below, List<Decline> declines) {
    List<Attribute> input = below.input();
    List<ExprId> ids = input.stream().map(Attribute::exprId).toList();
    List<Expression> outputs = new ArrayList<>();
    List<Origin> origins = new ArrayList<>();
    for (NamedExpression entry : entries) {
      if (entry instanceof Alias alias) {
        DataType type = alias.dataType();
        if (!runsAlone(alias) || (Lanes.of(type) == null && !(type instanceof StringType))) {
          return null;
        }
        origins.add(new Origin.Computed(outputs.size(), true));
        outputs.add(alias.child());
      } else {
        origins.add(new Origin.Passed(ids.indexOf(entry.exprId())));
      }
    }
    Kernel kernel = new Kernel(null, input, List.of(), outputs, List.of());
    return over(below, new KindlingProject.Projecting(kernel, null, entries, origins), declines);
  }

  private static Feed over(Feed below, KindlingProject.Projecting work, List<Decline> declines) {
    return Feed.of(
        Decline.mark(new KindlingProject(work, below.source()), declines), below.gain() - COST);
  }

  /** The others need state that only Spark's own operator sets up, or must not run in Spark. */
  private static boolean runsAlone(Expression expression) {
    return Catalyst.needsNoSetUp(expression)
        && !expression.exists(e -> e instanceof OnKernel || e instanceof CodegenFallback);
  }
}
