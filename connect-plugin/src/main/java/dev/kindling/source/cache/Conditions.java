package dev.kindling.source.cache;

import dev.kindling.bridge.ColumnType;
import dev.kindling.source.cache.BatchPredicate.Field;
import dev.kindling.spark.Scala;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.StartsWith;
import org.apache.spark.sql.catalyst.types.PhysicalDataType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Translates a scan's predicates to a {@link BatchPredicate}, which needs no generated class. */
final class Conditions {
  private final Map<ExprId, Integer> ordinals;

  private Conditions(Seq<Attribute> cached) {
    ordinals = ScannedColumns.ordinals(cached);
  }

  static BatchPredicate of(Seq<Expression> predicates, Seq<Attribute> cached) {
    List<Expression> all = Scala.list(predicates);
    // Skipping rows would shift the numbers that a seeded rand() draws for the others.
    if (!all.stream().allMatch(Expression::deterministic)) {
      return BatchPredicate.ALWAYS;
    }
    return new BatchPredicate.All(all.stream().map(new Conditions(cached)::translate).toList());
  }

  private BatchPredicate translate(Expression predicate) {
    return switch (predicate) {
      case And and ->
          new BatchPredicate.All(List.of(translate(and.left()), translate(and.right())));
      case Or or -> new BatchPredicate.Either(translate(or.left()), translate(or.right()));
      case IsNull test -> on(test.child(), BatchPredicate.HasNull::new);
      case IsNotNull test -> on(test.child(), BatchPredicate.HasValue::new);
      case Attribute flag -> oneOf(flag, List.of(true));
      case Not not when not.child() instanceof Attribute flag -> oneOf(flag, List.of(false));
      case Not not when not.child() instanceof EqualTo equal ->
          compare(equal, RangeTest.Differs::new, RangeTest.Differs::new);
      case EqualTo equal -> compare(equal, Conditions::exactly, Conditions::exactly);
      case EqualNullSafe equal -> compare(equal, Conditions::exactly, Conditions::exactly);
      case LessThan less -> compare(less, below(false), above(false));
      case LessThanOrEqual less -> compare(less, below(true), above(true));
      case GreaterThan greater -> compare(greater, above(false), below(false));
      case GreaterThanOrEqual greater -> compare(greater, above(true), below(true));
      case In in
          when Scala.list(in.list()).stream().allMatch(item -> isConstantFor(in.value(), item)) ->
          oneOf(
              in.value(),
              Scala.list(in.list()).stream().map(item -> ((Literal) item).value()).toList());
      case InSet in -> oneOf(in.child(), CollectionConverters.asJava(in.hset()));
      case StartsWith starts
          when starts.left().dataType() instanceof StringType string
              && string.isUTF8BinaryCollation()
              && constant(starts.left(), starts.right()) instanceof UTF8String prefix ->
          inRange(starts.left(), _ -> new RangeTest.Prefixed(prefix));
      default -> BatchPredicate.ALWAYS;
    };
  }

  /** A comparison of a column with a constant, whichever comes first. */
  private BatchPredicate compare(
      BinaryComparison comparison,
      Function<Object, RangeTest> columnFirst,
      Function<Object, RangeTest> constantFirst) {
    Object right = constant(comparison.left(), comparison.right());
    if (right != null) {
      return inRange(comparison.left(), _ -> columnFirst.apply(right));
    }
    Object left = constant(comparison.right(), comparison.left());
    return left == null
        ? BatchPredicate.ALWAYS
        : inRange(comparison.right(), _ -> constantFirst.apply(left));
  }

  /** A null among the values makes no row true. */
  private BatchPredicate oneOf(Expression column, Collection<Object> values) {
    return inRange(
        column,
        type ->
            new RangeTest.OneOf(
                values.stream().filter(Objects::nonNull).sorted(Bounds.order(type)).toList()));
  }

  private BatchPredicate inRange(Expression column, Function<ColumnType, RangeTest> test) {
    return on(
        column,
        field ->
            Bounds.existFor(field.type())
                ? new BatchPredicate.InRange(field, test.apply(field.type()))
                : BatchPredicate.ALWAYS);
  }

  private BatchPredicate on(Expression column, Function<Field, BatchPredicate> condition) {
    Integer ordinal =
        column instanceof Attribute attribute ? ordinals.get(attribute.exprId()) : null;
    return ordinal == null
        ? BatchPredicate.ALWAYS
        : condition.apply(new Field(ordinal, ColumnType.of(column.dataType())));
  }

  /** The value of a literal that compares in the column's order; else null. */
  private static @Nullable Object constant(Expression column, Expression other) {
    return isConstantFor(column, other) ? ((Literal) other).value() : null;
  }

  private static boolean isConstantFor(Expression column, Expression other) {
    return other instanceof Literal
        && PhysicalDataType.apply(other.dataType())
            .equals(PhysicalDataType.apply(column.dataType()));
  }

  private static RangeTest exactly(Object value) {
    return new RangeTest.OneOf(List.of(value));
  }

  private static Function<Object, RangeTest> below(boolean inclusive) {
    return limit -> new RangeTest.Below(limit, inclusive);
  }

  private static Function<Object, RangeTest> above(boolean inclusive) {
    return limit -> new RangeTest.Above(limit, inclusive);
  }
}
