package dev.kindling.operator.exchange;

import dev.kindling.exec.Tasks;
import dev.kindling.expression.BatchProcessor;
import dev.kindling.expression.BoundProcessor;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.plan.RuleContext;
import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.KnownFloatingPointNormalized;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.catalyst.plans.physical.RoundRobinPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.ShufflePartitionIdPassThrough;
import org.apache.spark.sql.catalyst.plans.physical.SinglePartition$;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * What decides a row's partition.
 *
 * @param processor gives the input's columns and then the computed keys; null if none is computed
 * @param columns where each key is, among those columns
 * @param areIds whether the one key is the partition's id already
 */
record ShuffleKeys(
    @Nullable BatchProcessor processor,
    List<Integer> columns,
    List<DataType> types,
    boolean areIds) {

  /** Null for a partitioning that Kindling does not know. */
  static @Nullable ShuffleKeys of(
      Partitioning partitioning, List<Attribute> input, RuleContext context) {
    return switch (partitioning) {
      case HashPartitioning hash -> {
        List<Expression> keys =
            Scala.list(hash.expressions()).stream().map(ShuffleKeys::withoutNormalising).toList();
        yield keys.stream().allMatch(key -> HashPartitionFunction.hashes(key.dataType()))
            ? of(keys, false, input, context)
            : of(List.of(hash.partitionIdExpression()), true, input, context);
      }
      case ShufflePartitionIdPassThrough direct ->
          of(List.of(direct.partitionIdExpression()), true, input, context);
      case RangePartitioning range ->
          of(
              Scala.list(range.ordering()).stream().map(SortOrder::child).toList(),
              false,
              input,
              context);
      case RoundRobinPartitioning _, SinglePartition$ _ -> of(List.of(), false, input, context);
      default -> null;
    };
  }

  private static ShuffleKeys of(
      List<Expression> keys, boolean areIds, List<Attribute> input, RuleContext context) {
    List<ExprId> ids = input.stream().map(Attribute::exprId).toList();
    List<Expression> outputs = new ArrayList<>(input);
    List<Integer> columns = new ArrayList<>();
    for (Expression key : keys) {
      if (key instanceof Attribute column && ids.contains(column.exprId())) {
        columns.add(ids.indexOf(column.exprId()));
      } else {
        columns.add(outputs.size());
        outputs.add(key);
      }
    }
    return new ShuffleKeys(
        outputs.size() > input.size() ? context.projection(input, outputs) : null,
        columns,
        keys.stream().map(Expression::dataType).toList(),
        areIds);
  }

  /** The hash is the same for all NaNs, and for both zeros. */
  private static Expression withoutNormalising(Expression key) {
    return key instanceof KnownFloatingPointNormalized known
            && known.child()
                instanceof org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero normalised
        ? normalised.child()
        : key;
  }

  int[] positions() {
    return columns.stream().mapToInt(Integer::intValue).toArray();
  }

  /** The input's batches, with the computed keys after their columns. */
  RDD<Batch> appendTo(RDD<Batch> input) {
    if (processor == null) {
      return input;
    }
    BoundProcessor bound = processor.bind(input.sparkContext());
    return Tasks.map(input, bound::project);
  }
}
