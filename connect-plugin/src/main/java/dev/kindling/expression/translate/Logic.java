package dev.kindling.expression.translate;

import static dev.kindling.expression.translate.Translator.apply;

import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.function.Comparisons;
import dev.kindling.kernels.function.Conditionals;
import dev.kindling.kernels.shape.Term;
import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Greatest;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.KnownNotNull;
import org.apache.spark.sql.catalyst.expressions.KnownNullable;
import org.apache.spark.sql.catalyst.expressions.Least;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.PreciseTimestampConversion;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Comparisons, three-valued logic, and the functions that pick one of their arguments. */
final class Logic {
  /** A kernel compares with every value, where Spark looks one up. */
  private static final int MAX_SET = 128;

  private Logic() {}

  static @Nullable Term translate(Expression expression, Translator in) {
    return switch (expression) {
      case EqualTo e -> in.call(Comparisons.EQ, e);
      case EqualNullSafe e -> in.call(Comparisons.SAME, e);
      case LessThan e -> in.call(Comparisons.LT, e);
      case LessThanOrEqual e -> in.call(Comparisons.LE, e);
      case GreaterThan e -> in.call(Comparisons.GT, e);
      case GreaterThanOrEqual e -> in.call(Comparisons.GE, e);
      case In e when e.list().nonEmpty() -> in.call(Comparisons.IN, e);
      case InSet e when e.hset().nonEmpty() -> inSet(e, in);
      case Not e -> in.call(Conditionals.NOT, e);
      case And e -> in.call(Conditionals.AND, e);
      case Or e -> in.call(Conditionals.OR, e);
      case IsNull e -> apply(Conditionals.IS_NULL, in.nullsOf(e.child()));
      case IsNotNull e -> apply(Conditionals.IS_NOT_NULL, in.nullsOf(e.child()));
      case If e -> in.call(Conditionals.IF, e);
      case CaseWhen e -> caseWhen(e, in);
      case Coalesce e -> in.call(Conditionals.COALESCE, e);
      case KnownNullable e -> in.term(e.child());
      case KnownNotNull e -> in.term(e.child());
      // Spark's window() does its arithmetic on a timestamp's microseconds.
      case PreciseTimestampConversion e -> in.term(e.child());
      case Greatest e -> in.call(Conditionals.GREATEST, e);
      case Least e -> in.call(Conditionals.LEAST, e);
      default -> null;
    };
  }

  private static Term caseWhen(CaseWhen expression, Translator in) {
    Expression otherwise = Scala.orNull(expression.elseValue());
    Term result =
        otherwise == null ? Translator.literal(null, expression.dataType()) : in.term(otherwise);
    for (var branch : Scala.list(expression.branches().reverse().toList())) {
      result = apply(Conditionals.IF, in.term(branch._1()), in.term(branch._2()), result);
    }
    return result;
  }

  private static Term inSet(InSet expression, Translator in) {
    List<Term> arguments = new ArrayList<>(List.of(in.term(expression.child())));
    DataType type = expression.child().dataType();
    if (arguments.getFirst().lane() == Lane.DOUBLE) {
      // Spark's set has its own idea of whether 0.0 is -0.0.
      throw new Unsupported("no kernel for a long IN list of doubles");
    }
    if (expression.hset().size() > MAX_SET) {
      throw new Unsupported("an IN list has more than " + MAX_SET + " values");
    }
    boolean hasNull = false;
    for (var values = expression.hset().iterator(); values.hasNext(); ) {
      Term value = Translator.literal(values.next(), type);
      if (value instanceof Term.Null) {
        hasNull = true;
      } else {
        arguments.add(value);
      }
    }
    // Last, so that the set's order, which depends on its values, stays out of the shape.
    if (hasNull) {
      arguments.add(Translator.literal(null, type));
    }
    return apply(Comparisons.IN, arguments);
  }
}
