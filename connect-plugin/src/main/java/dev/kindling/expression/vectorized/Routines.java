package dev.kindling.expression.vectorized;

import dev.kindling.bridge.ValueTypes;
import dev.kindling.expression.translate.Translation;
import dev.kindling.expression.translate.Translator;
import dev.kindling.spark.Catalyst;
import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CallMethodViaReflection;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.ConditionalExpression;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.HashExpression;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.Levenshtein;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NonSQLExpression;
import org.apache.spark.sql.catalyst.expressions.Nondeterministic;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.SortArray;
import org.apache.spark.sql.catalyst.expressions.TaggingExpression;
import org.apache.spark.sql.catalyst.expressions.TryEval;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.objects.AssertNotNull;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.CalendarIntervalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/** What the compiler must know of Catalyst's functions to call them one by one. */
final class Routines {
  private static final String SPARK = "org.apache.spark.";

  private Routines() {}

  /**
   * Whether a node must run in Spark's generated code, with the whole expression around it. A
   * user's function may count on the rows that it gets, an encoder needs a compiler for speed, and
   * a few of Spark's functions give other values when they are interpreted.
   */
  static boolean needsGeneratedCode(Expression node) {
    return switch (node) {
      // It claims to be deterministic, but draws an initialization vector for each row.
      case StaticInvoke call when call.functionName().equals("aesEncrypt") -> true;
      case StaticInvoke call -> !call.staticObject().getName().startsWith(SPARK);
      // Only the interpreter hashes an interval's days.
      case HashExpression<?> _ -> node.children().exists(Routines::holdsCalendarInterval);
      // The interpreter takes a null threshold for 0.
      case Levenshtein distance ->
          distance.threshold().exists(limit -> limit.nullable() || !(limit instanceof Literal));
      // Only generated code puts -0.0 before 0.0, where no element can be null.
      case SortArray sort ->
          sort.elementType() instanceof DoubleType || sort.elementType() instanceof FloatType;
      case Invoke call ->
          !(call.targetObject() instanceof Literal target
              && target.value() != null
              && target.value().getClass().getName().startsWith(SPARK));
      case AssertNotNull _ -> false;
      case UserDefinedExpression _, CallMethodViaReflection _, PlanExpression<?> _ -> true;
      default ->
          !Catalyst.owns(node)
              || node instanceof NonSQLExpression
              || node instanceof Nondeterministic;
    };
  }

  private static boolean holdsCalendarInterval(Expression value) {
    return value.dataType().existsRecursively(type -> type instanceof CalendarIntervalType);
  }

  /** The child whose vector is this node's too, or null. */
  static @Nullable Expression sameValue(Expression node) {
    return switch (node) {
      case Alias alias -> alias.child();
      case TaggingExpression _ -> node.children().head();
      case Cast cast
          when cast.child().dataType() instanceof StringType
              && cast.dataType() instanceof BinaryType ->
          cast.child();
      default -> null;
    };
  }

  /** Null if one kernel takes it whole. */
  static @Nullable String whyNoKernel(Expression expression) {
    return translate(expression) instanceof Translation.Declined declined
        ? declined.reason()
        : null;
  }

  static Translation translate(Expression expression) {
    List<Attribute> input = Cut.columns(expression).stream().map(Attribute.class::cast).toList();
    return new Translator(input).translate(expression);
  }

  /**
   * What can be computed before a function is called: its children, but for constants. Of a lambda,
   * of what it evaluates only sometimes or guards against errors, that is just the columns.
   */
  static List<Expression> arguments(Expression function) {
    List<Expression> arguments = new ArrayList<>();
    for (Expression child : Scala.list(function.children())) {
      if (function instanceof TryEval
          || function instanceof ConditionalExpression
          || child instanceof LambdaFunction
          || child.foldable()
          || !ValueTypes.supports(child.dataType())) {
        arguments.addAll(Cut.columns(child));
      } else {
        arguments.add(child);
      }
    }
    return arguments.stream().distinct().toList();
  }

  /** The arguments of the largest kernel that may have this function at its top. */
  static List<Expression> belowKernel(Expression function) {
    List<Expression> parts = new ArrayList<>();
    for (Expression argument : arguments(function)) {
      if (argument instanceof Attribute || whyNoKernel(argument) == null) {
        parts.addAll(Cut.columns(argument));
      } else if (!(argument instanceof ConditionalExpression
              || argument instanceof And
              || argument instanceof Or)
          && whyNoKernel(Cut.forColumns(argument, arguments(argument)).top()) == null) {
        parts.addAll(belowKernel(argument));
      } else {
        parts.add(argument);
      }
    }
    return parts;
  }
}
