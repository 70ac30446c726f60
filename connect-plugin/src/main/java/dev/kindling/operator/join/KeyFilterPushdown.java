package dev.kindling.operator.join;

import dev.kindling.expression.Conjuncts;
import dev.kindling.operator.broadcast.JoinKeys;
import dev.kindling.operator.broadcast.KindlingBroadcastExchange;
import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * Finds the broadcast joins above a join, in the same adaptive stage, whose keys can filter one of
 * its inputs. On the way up to such a join, every operator must treat each row by itself, pass the
 * key on as it is, and be unable to raise an error that dropping the row early would lose.
 */
final class KeyFilterPushdown {
  /** A finished broadcast, and the columns of the input that are its join's keys. */
  record Candidate(KindlingBroadcastExchange exchange, List<Integer> keys) {
    /** Null if the broadcast is too large to be one table. */
    KeyFilters.@Nullable Source bind() {
      var table = exchange.await();
      return exchange.isOneTable() ? new KeyFilters.Source(table, keys) : null;
    }
  }

  private KeyFilterPushdown() {}

  static List<Candidate> above(BaseJoinExec join, Side side, List<SparkPlan> ancestors) {
    List<Candidate> candidates = new ArrayList<>();
    List<Attribute> input = Scala.list(side.pick(join.left(), join.right()).output());
    SparkPlan child = (SparkPlan) join;
    boolean reaches = letsThrough(join, side);
    for (SparkPlan parent : ancestors) {
      if (!reaches || !Ancestors.isChild(child, parent)) {
        break;
      }
      Side from = Ancestors.sideOf(child, parent);
      if (parent instanceof BroadcastHashJoinExec above) {
        SparkPlan broadcast = Side.of(above.buildSide()).pick(above.left(), above.right());
        Stream.ofNullable(of(above, input, broadcast)).forEach(candidates::add);
      }
      reaches =
          switch (parent) {
            case BaseJoinExec above -> letsThrough(above, from);
            case ProjectExec _, FilterExec _, SortExec _ -> cannotRaise(parent.expressions());
            default -> false;
          };
      child = parent;
    }
    return candidates;
  }

  /** The filter that a join is on these columns, or null if it keeps rows that have no match. */
  static @Nullable Candidate of(
      BroadcastHashJoinExec join, List<Attribute> input, SparkPlan broadcast) {
    Side streamed = Side.of(join.buildSide()).other();
    KindlingBroadcastExchange exchange = KindlingBroadcastExchange.behind(broadcast);
    if (JoinKind.of(join.joinType()).keepsUnmatched(streamed)
        || !(broadcast instanceof BroadcastQueryStageExec stage && stage.isMaterialized())
        || exchange == null) {
      return null;
    }
    List<Integer> keys =
        Arrays.stream(JoinKeys.positions(input, JoinPlan.keys(join, streamed))).boxed().toList();
    return keys.contains(-1) ? null : new Candidate(exchange, keys);
  }

  private static boolean letsThrough(BaseJoinExec join, Side side) {
    JoinKind kind = JoinKind.of(join.joinType());
    return kind.streams(side)
        && kind != JoinKind.LEFT_SINGLE
        && cannotRaise(((SparkPlan) join).expressions());
  }

  private static boolean cannotRaise(Seq<Expression> expressions) {
    return expressions.forall(Conjuncts::isHarmless);
  }
}
