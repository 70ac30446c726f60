package dev.kindling.expression.translate;

import static dev.kindling.expression.translate.Translator.apply;

import dev.kindling.expression.derived.DerivedColumn;
import dev.kindling.expression.derived.Leaf;
import dev.kindling.expression.derived.Probe;
import dev.kindling.expression.derived.Relation;
import dev.kindling.expression.derived.Text;
import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.function.Conditionals;
import dev.kindling.kernels.shape.Term;
import dev.kindling.spark.Scala;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryExpression;
import org.apache.spark.sql.catalyst.expressions.Contains;
import org.apache.spark.sql.catalyst.expressions.EndsWith;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Length;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Lower;
import org.apache.spark.sql.catalyst.expressions.StartsWith;
import org.apache.spark.sql.catalyst.expressions.String2TrimExpression;
import org.apache.spark.sql.catalyst.expressions.StringTrimLeft;
import org.apache.spark.sql.catalyst.expressions.StringTrimRight;
import org.apache.spark.sql.catalyst.expressions.Substring;
import org.apache.spark.sql.catalyst.expressions.Upper;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** Tests and lengths of strings, as derived columns. */
final class Strings {
  private Strings() {}

  static @Nullable Term translate(Expression expression, Translator in) {
    if (expression.children().isEmpty()
        || !(expression.children().head().dataType() instanceof StringType)) {
      return null;
    }
    return switch (expression) {
      case EqualTo e -> relate(Relation.EQUAL, e, in);
      case EqualNullSafe e ->
          apply(
              Conditionals.COALESCE,
              relate(Relation.EQUAL, e, in),
              in.term(new And(new IsNull(e.left()), new IsNull(e.right()))));
      case LessThan e -> relate(Relation.LESS, e, in);
      case LessThanOrEqual e -> relate(Relation.AT_MOST, e, in);
      case GreaterThan e -> relate(Relation.GREATER, e, in);
      case GreaterThanOrEqual e -> relate(Relation.AT_LEAST, e, in);
      case StartsWith e -> relate(Relation.STARTS_WITH, e, in);
      case EndsWith e -> relate(Relation.ENDS_WITH, e, in);
      case Contains e -> relate(Relation.CONTAINS, e, in);
      case In e when e.list().nonEmpty() ->
          oneOf(
              e.value(), Scala.list(e.list()).stream().map(item -> constant(item, e)).toList(), in);
      case InSet e when e.hset().nonEmpty() ->
          oneOf(e.child(), CollectionConverters.asJava(e.hset()), in);
      case Like e -> in.column(new DerivedColumn.Single(text(e.left(), in), pattern(e)));
      case Length e -> in.column(new DerivedColumn.Single(text(e.child(), in), new Probe.Length()));
      default -> null;
    };
  }

  static Leaf leaf(Expression expression, Translator in) {
    return expression instanceof Literal literal && Lanes.isText(literal.dataType())
        ? new Leaf.Constant((UTF8String) literal.value())
        : text(expression, in);
  }

  static Text text(Expression expression, Translator in) {
    if (!Lanes.isText(expression.dataType())) {
      throw new Unsupported("kernels do not compute on " + expression.dataType().typeName());
    }
    return switch (expression) {
      case Attribute column -> new Text(in.position(column), List.of());
      case Substring e
          when constant(e.pos(), e) instanceof Integer position
              && constant(e.len(), e) instanceof Integer length ->
          text(e.str(), in).then(new Text.Slice(position, length));
      case Upper e -> text(e.child(), in).then(recase(true));
      case Lower e -> text(e.child(), in).then(recase(false));
      case String2TrimExpression e when e.trimStr().isEmpty() ->
          text(e.srcStr(), in)
              .then(new Text.Trim(!(e instanceof StringTrimRight), !(e instanceof StringTrimLeft)));
      default -> throw Translator.noKernel(expression, " as a string");
    };
  }

  private static Term relate(Relation relation, BinaryExpression e, Translator in) {
    Leaf left = leaf(e.left(), in);
    Leaf right = leaf(e.right(), in);
    if (left instanceof Text x && right instanceof Text y) {
      return in.column(new DerivedColumn.Pair(x, relation, y));
    }
    boolean reversed = right instanceof Text;
    UTF8String constant = ((Leaf.Constant) (reversed ? left : right)).value();
    Text text = text(reversed ? e.right() : e.left(), in);
    return constant == null
        ? new Term.Null(Lane.BOOL)
        : in.column(
            new DerivedColumn.Single(text, new Probe.Against(relation, constant, reversed)));
  }

  private static Term oneOf(
      Expression probe, Collection<? extends @Nullable Object> items, Translator in) {
    List<UTF8String> values =
        items.stream().filter(Objects::nonNull).map(UTF8String.class::cast).toList();
    Term found = in.column(new DerivedColumn.Single(text(probe, in), Probe.oneOf(values)));
    return values.size() == items.size()
        ? found
        : apply(Conditionals.OR, found, new Term.Null(Lane.BOOL));
  }

  private static Probe pattern(Like e) {
    Object pattern = constant(e.right(), e);
    try {
      return Probe.like(Objects.requireNonNull(pattern).toString(), e.escapeChar());
    } catch (Exception _) { // Scala throws checked exceptions unannounced.
      throw Translator.noKernel(e, " with this pattern");
    }
  }

  private static Text.Edit recase(boolean upper) {
    return new Text.Recase(
        upper, (Boolean) SQLConf.get().getConf(SQLConf.ICU_CASE_MAPPINGS_ENABLED()));
  }

  private static @Nullable Object constant(Expression argument, Expression function) {
    if (argument instanceof Literal literal) {
      return literal.value();
    }
    throw Translator.noKernel(function, " of a string unless its other arguments are constants");
  }
}
