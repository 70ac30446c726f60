package dev.kindling.testing;

import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InterpretedOrdering;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SetOperation;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.types.DoubleType;
import scala.Option;

/** What a query says about the order of its rows, read from its logical plan. */
final class RowOrder {
  private static final String FLOATING_SUMS =
      "(try_)?(sum|avg)|mean|std.*|var.*|covar_.*|corr|regr_.*|skewness|kurtosis";

  /**
   * A query without its outermost limits and offsets, and with its sort keys as extra columns.
   *
   * @param skipped how many rows the offsets dropped
   */
  private record Uncut(LogicalPlan plan, List<Attribute> keys, int skipped) {}

  private RowOrder() {}

  /** Whether the query ends in an {@code ORDER BY}. */
  static boolean isFixed(Dataset<Row> query) {
    return core(query.queryExecution().analyzed()) instanceof Sort sort && sort.global();
  }

  /** The columns that the query is sorted by, or nothing if one of its keys is not a column. */
  static Optional<List<Integer>> keyColumns(Dataset<Row> query) {
    LogicalPlan plan = query.queryExecution().analyzed();
    List<Integer> columns =
        Scala.list(((Sort) core(plan)).order()).stream()
            .map(key -> plan.output().indexWhere(column -> column.semanticEquals(key.child())))
            .toList();
    return columns.contains(-1) ? Optional.empty() : Optional.of(columns);
  }

  /** Whether it adds up floating values that come from a join or from groups, in no fixed order. */
  static boolean sumsFloatsInFreeOrder(Dataset<Row> query) {
    return query
        .queryExecution()
        .analyzed()
        .exists(
            node ->
                node.expressions().exists(tree -> tree.exists(RowOrder::isFloatingSum))
                    && node.children().exists(RowOrder::hasFreeOrder));
  }

  /**
   * Whether the rows are one of the query's right answers. Spark runs it again, uncut and with its
   * sort keys, and each row must be among those that tie for its position.
   */
  static boolean allows(Dataset<Row> query, List<UnsafeRow> rows, RowComparison comparison) {
    LogicalPlan plan = query.queryExecution().analyzed();
    boolean cutFreely =
        plan.exists(node -> node instanceof GlobalLimit || node instanceof Offset)
            && hasFreeOrder(core(plan));
    if (!isFixed(query) && !cutFreely) {
      return false;
    }
    Uncut uncut = uncut(plan);
    SparkSession stock = query.sparkSession().cloneSession();
    stock.conf().set("spark.kindling.mode", "off");
    List<UnsafeRow> all;
    try {
      all = stock.withActive(() -> Outcome.collect(Dataset.ofRows(stock, uncut.plan)));
    } catch (Exception _) { // A row beyond the limit raises, so only Spark's own answer is known.
      return false;
    }
    InterpretedOrdering keys = ordering(uncut.keys, plan.output().size());
    for (int start = 0, end = 0; start < all.size(); start = end) {
      while (end < all.size() && keys.compare(all.get(start), all.get(end)) == 0) {
        end++;
      }
      List<UnsafeRow> given =
          rows.subList(
              Math.clamp(start - uncut.skipped, 0, rows.size()),
              Math.clamp(end - uncut.skipped, 0, rows.size()));
      if (!given.isEmpty()
          && comparison.firstNotAmong(given, all.subList(start, end)).isPresent()) {
        return false;
      }
    }
    return uncut.skipped + rows.size() <= all.size();
  }

  /** The first node from the top that does more than rename, compute columns or cut. */
  private static LogicalPlan core(LogicalPlan plan) {
    return switch (plan) {
      case WithCTE with -> core(with.plan());
      case Project _, SubqueryAlias _, GlobalLimit _, LocalLimit _, Offset _ ->
          core(plan.children().head());
      default -> plan;
    };
  }

  private static Uncut uncut(LogicalPlan plan) {
    return switch (plan) {
      case SubqueryAlias _, GlobalLimit _, LocalLimit _ -> uncut(plan.children().head());
      case Offset offset -> {
        Uncut child = uncut(offset.child());
        int skipped = (Integer) offset.offsetExpr().eval(null);
        yield new Uncut(child.plan, child.keys, child.skipped + skipped);
      }
      case WithCTE with -> {
        Uncut child = uncut(with.plan());
        yield new Uncut(with.withNewPlan(child.plan), child.keys, child.skipped);
      }
      case Project project -> {
        Uncut child = uncut(project.child());
        LogicalPlan wider = project(Scala.list(project.projectList()), child.keys, child.plan);
        yield new Uncut(wider, child.keys, child.skipped);
      }
      case Sort sort when sort.global() -> {
        List<Alias> keys = Scala.list(sort.order()).stream().map(RowOrder::asColumn).toList();
        yield new Uncut(
            project(Scala.list(sort.output()), keys, sort),
            keys.stream().map(Alias::toAttribute).toList(),
            0);
      }
      default -> new Uncut(plan, List.of(), 0);
    };
  }

  private static Project project(
      List<? extends NamedExpression> columns,
      List<? extends NamedExpression> keys,
      LogicalPlan child) {
    List<NamedExpression> all = new ArrayList<>(columns);
    all.addAll(keys);
    return new Project(Scala.seq(all), child);
  }

  private static Alias asColumn(SortOrder key) {
    return new Alias(
        key.child(),
        "key",
        NamedExpression.newExprId(),
        Scala.seq(List.of()),
        Option.empty(),
        Scala.seq(List.of()));
  }

  /** Only ties matter, so the direction does not. */
  private static InterpretedOrdering ordering(List<Attribute> keys, int firstColumn) {
    Stream<SortOrder> orders =
        IntStream.range(0, keys.size())
            .mapToObj(at -> new BoundReference(firstColumn + at, keys.get(at).dataType(), true))
            .map(
                column ->
                    new SortOrder(
                        column, Ascending$.MODULE$, NullsFirst$.MODULE$, Scala.seq(List.of())));
    return new InterpretedOrdering(Scala.seq(orders.toList()));
  }

  private static boolean isFloatingSum(Expression expression) {
    return expression instanceof AggregateFunction
        && expression.dataType() instanceof DoubleType
        && expression.prettyName().matches(FLOATING_SUMS);
  }

  private static boolean hasFreeOrder(LogicalPlan plan) {
    return plan.exists(
        node ->
            node instanceof Join
                || node instanceof Aggregate
                || node instanceof Distinct
                || node instanceof SetOperation
                || node instanceof CTERelationRef);
  }
}
