package dev.kindling.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.rowpath.slots.Slots;
import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.BroadcastPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.BaseSubqueryExec;
import org.apache.spark.sql.execution.CommandResultExec;
import org.apache.spark.sql.execution.ReusedSubqueryExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.adaptive.ResultQueryStageExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeLike;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.apache.spark.sql.execution.joins.HashedRelationBroadcastMode;

/**
 * Asserts that Kindling leaves alone what Spark's planner and adaptive execution decide. It knows
 * exchanges by Spark's interfaces, and does not care which operators lie between them.
 *
 * <p>Pass each query's {@code queryExecution().executedPlan()} after it has run. Use small data:
 * how many partitions are coalesced depends on the shuffle's size in bytes, which may differ.
 */
public final class PlanInvariants {
  private static final int ATTEMPTS = 10;

  private PlanInvariants() {}

  /**
   * What must not depend on Kindling.
   *
   * @param exchanges each exchange and subquery that ran, once however often it was reused
   */
  private record Decisions(List<String> columns, int partitions, List<String> exchanges) {}

  public static void assertHold(SparkPlan on, SparkPlan off, String what) {
    assertSlotsAreUnseen(on, what);
    assertThat(decisions(on)).as("%s%non: %s%noff: %s", what, on, off).isEqualTo(decisions(off));
  }

  /**
   * For a query whose adaptive plan depends on which stage ends first, as with several joins or an
   * empty input. Each supplier runs the query anew. They run until some plan of each agrees.
   */
  public static void assertHold(Supplier<SparkPlan> on, Supplier<SparkPlan> off, String what) {
    List<Decisions> ours = new ArrayList<>();
    List<Decisions> sparks = new ArrayList<>();
    for (int attempt = 1; attempt < ATTEMPTS; attempt++) {
      SparkPlan plan = on.get();
      assertSlotsAreUnseen(plan, what);
      ours.add(decisions(plan));
      sparks.add(decisions(off.get()));
      if (ours.stream().anyMatch(sparks::contains)) {
        return;
      }
    }
    assertHold(on.get(), off.get(), what);
  }

  /** The half that needs no oracle: no operator reports anything else for its slots. */
  public static void assertSlotsAreUnseen(SparkPlan plan, String what) {
    plan.session().withActive(() -> checkSlots(plan, what));
  }

  /** Each operator is checked over its real children, which are checked in their turn. */
  private static SparkPlan checkSlots(SparkPlan node, String what) {
    if (node.expressions().exists(e -> e.exists(PlanInvariants::isSlot))) {
      SparkPlan plain = node.mapExpressions(PlanInvariants::withoutSlots);
      String where = what + ": " + node.nodeName();
      assertThat(Scala.list(node.output())).as(where).isEqualTo(Scala.list(plain.output()));
      assertThat(node.outputPartitioning()).as(where).isEqualTo(plain.outputPartitioning());
      assertThat(ordering(node)).as(where).isEqualTo(ordering(plain));
      assertThat(node.sameResult(plain)).as("%s keeps its canonical form", where).isTrue();
    }
    if (node instanceof ShuffleExchangeLike || node instanceof BroadcastExchangeLike) {
      assertThat(keys(node.outputPartitioning()))
          .as("%s: the keys of %s", what, node.nodeName())
          .noneMatch(key -> key.exists(PlanInvariants::isSlot));
    }
    inputs(node).forEach(input -> checkSlots(input, what));
    return node;
  }

  private static boolean isSlot(Expression node) {
    return node.getClass().getPackageName().equals(Slots.class.getPackageName());
  }

  /** The one argument of a slot, or of another stand-in, is the node that it stands for. */
  private static Expression withoutSlots(Expression node) {
    Expression plain = isSlot(node) ? (Expression) node.productElement(0) : node;
    return plain.mapChildren(PlanInvariants::withoutSlots);
  }

  private static List<Expression> ordering(SparkPlan plan) {
    return Scala.list(plan.outputOrdering()).stream().map(Expression::canonicalized).toList();
  }

  private static List<Expression> keys(Partitioning partitioning) {
    return switch (partitioning) {
      case Expression keys -> Scala.list(keys.children());
      case BroadcastPartitioning all when all.mode() instanceof HashedRelationBroadcastMode mode ->
          Scala.list(mode.key());
      default -> List.of();
    };
  }

  private static Decisions decisions(SparkPlan plan) {
    return plan.session()
        .withActive(
            () -> {
              SparkPlan last = finalPlan(plan);
              IdentityHashMap<SparkPlan, List<String>> reads = new IdentityHashMap<>();
              collectReads(plan, "whole", reads);
              List<String> exchanges =
                  reads.entrySet().stream()
                      .filter(entry -> isDecision(entry.getKey(), entry.getValue()))
                      .map(entry -> describe(entry.getKey(), entry.getValue()))
                      .sorted()
                      .toList();
              return new Decisions(columns(last), last.execute().getNumPartitions(), exchanges);
            });
  }

  private static SparkPlan finalPlan(SparkPlan plan) {
    return switch (plan) {
      case AdaptiveSparkPlanExec adaptive -> {
        assertThat(adaptive.isFinalPlan()).as("the query has run").isTrue();
        yield finalPlan(adaptive.executedPlan());
      }
      case ResultQueryStageExec stage -> stage.plan();
      default -> plan;
    };
  }

  /** Notes how each exchange and subquery is read, each time that it is. */
  private static void collectReads(
      SparkPlan node, String how, IdentityHashMap<SparkPlan, List<String>> reads) {
    switch (node) {
      case AQEShuffleReadExec read -> collectReads(read.child(), kindOf(read), reads);
      case QueryStageExec stage -> collectReads(stage.plan(), how, reads);
      case ReusedExchangeExec reused -> collectReads(reused.child(), how, reads);
      case ReusedSubqueryExec reused -> collectReads(reused.child(), how, reads);
      default -> {
        boolean isSeen = reads.containsKey(node);
        if (node instanceof ShuffleExchangeLike
            || node instanceof BroadcastExchangeLike
            || node instanceof BaseSubqueryExec) {
          reads.computeIfAbsent(node, _ -> new ArrayList<>()).add(how);
        }
        if (!isSeen) {
          inputs(node).forEach(input -> collectReads(input, "whole", reads));
        }
      }
    }
  }

  private static Stream<SparkPlan> inputs(SparkPlan node) {
    return switch (node) {
      case AdaptiveSparkPlanExec adaptive -> Stream.of(adaptive.executedPlan());
      case QueryStageExec stage -> Stream.of(stage.plan());
      case CommandResultExec command -> Stream.of(command.commandPhysicalPlan());
      default ->
          Stream.concat(
              Scala.list(node.children()).stream(), Scala.list(node.subqueries()).stream());
    };
  }

  private static String kindOf(AQEShuffleReadExec read) {
    return (read.isLocalRead() ? "local " : "")
        + (read.hasCoalescedPartition() ? "coalesced " : "")
        + (read.hasSkewedPartition() ? "skewed " : "")
        + read.partitionSpecs().size();
  }

  /** An aggregate without keys may gather its result without the shuffle into one partition. */
  private static boolean isDecision(SparkPlan node, List<String> reads) {
    return !(node instanceof ShuffleExchangeLike shuffle)
        || shuffle.numPartitions() > 1
        || reads.size() > 1;
  }

  /** An operator may name a subquery twice, so for those only the number that ran is compared. */
  private static String describe(SparkPlan node, List<String> reads) {
    if (node instanceof BaseSubqueryExec) {
      return "subquery of " + columns(node);
    }
    String read = " of %s, read %s".formatted(columns(node), reads.stream().sorted().toList());
    return node instanceof ShuffleExchangeLike shuffle
        ? "shuffle (%s) into %d by %s%s"
            .formatted(
                shuffle.shuffleOrigin(),
                shuffle.numPartitions(),
                node.outputPartitioning() instanceof Expression keys
                    ? outline(keys, node)
                    : node.outputPartitioning(),
                read)
        : "broadcast" + read;
  }

  /** An expression without what differs between two runs: ids, seeds and the current time. */
  private static String outline(Expression node, SparkPlan plan) {
    if (node instanceof Attribute column) {
      return "column " + plan.output().indexWhere(each -> each.exprId().equals(column.exprId()));
    }
    String name =
        node instanceof SortOrder order
            ? order.direction().sql() + " " + order.nullOrdering().sql()
            : node.nodeName();
    return Scala.list(node.children()).stream()
        .map(child -> outline(child, plan))
        .collect(Collectors.joining(", ", name + "(", ")"));
  }

  /** As JSON, a type shows the nullability of its elements and fields too. */
  private static List<String> columns(SparkPlan plan) {
    return Scala.list(plan.output()).stream()
        .map(column -> column.dataType().json() + (column.nullable() ? "" : " not null"))
        .toList();
  }
}
