package dev.kindling.translate;

import dev.kindling.columns.Lanes;
import dev.kindling.kernels.Warnings;
import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.function.Function;
import dev.kindling.kernels.shape.Term;
import dev.kindling.support.Scala;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.UserDefinedType;
import org.jspecify.annotations.Nullable;

/** Translates expressions over one input. A column's source is its position in that input. */
public final class Translator {
  /** One family of functions. It gives null for an expression that is not one of its own. */
  private interface Family {
    @Nullable Term translate(Expression expression, Translator translator);
  }

  private static final List<Family> FAMILIES =
      List.of(DateFunctions::translate, Logic::translate, Arithmetic::translate, Casts::translate);

  private final Map<ExprId, Integer> positions = new HashMap<>();
  private int depth;

  public Translator(List<Attribute> input) {
    int position = 0;
    for (Attribute attribute : input) {
      positions.putIfAbsent(attribute.exprId(), position++);
    }
  }

  /** Never throws: a fault in here, or in the emitter, declines the expression too. */
  public Translation translate(Expression expression) {
    depth = 0;
    try {
      Term term = term(expression);
      SizeLimit.check(term);
      return new Translation.Taken(term);
    } catch (Unsupported e) {
      return new Translation.Declined(e.reason);
    } catch (RuntimeException | LinkageError | StackOverflowError e) {
      Warnings.once("Kindling could not translate an expression; Spark evaluates it", e);
      return new Translation.Declined("translating it failed: " + e);
    }
  }

  Term term(Expression expression) {
    checkDepth(++depth);
    Term term =
        switch (expression) {
          case Alias alias -> term(alias.child());
          case Attribute column -> new Term.Column(lane(column.dataType()), position(column));
          case Literal literal -> literal(literal.value(), literal.dataType());
          default -> function(expression);
        };
    depth--;
    return term;
  }

  /** A term that is null where the expression is. A column of any type has one. */
  Term nullsOf(Expression expression) {
    if (!(expression instanceof Attribute column)) {
      return term(expression);
    }
    // A vector of a user-defined type is one of the type that stores it.
    DataType stored =
        column.dataType() instanceof UserDefinedType<?> udt ? udt.sqlType() : column.dataType();
    return new Term.Column(
        Objects.requireNonNullElse(Lanes.of(stored), Lane.BOOL), position(column));
  }

  /** The function of the expression's own children, in their order. */
  Term call(Function function, Expression expression) {
    List<Term> arguments = new ArrayList<>();
    Scala.list(expression.children()).forEach(child -> arguments.add(term(child)));
    return apply(function, arguments);
  }

  static Term apply(Function function, Term... arguments) {
    return apply(function, List.of(arguments));
  }

  static Term apply(Function function, List<Term> arguments) {
    arguments.forEach(argument -> checkDepth(argument.depth() + 1));
    return Term.apply(function, arguments);
  }

  static Term literal(@Nullable Object value, DataType type) {
    Lane lane = lane(type);
    return switch (value) {
      case null -> new Term.Null(lane);
      case Boolean truth -> Term.of(truth);
      case Double number -> Term.of(number.doubleValue());
      default -> new Term.Literal(lane, ((Number) value).longValue());
    };
  }

  static Lane lane(DataType type) {
    Lane lane = Lanes.of(type);
    if (lane == null) {
      throw new Unsupported("kernels do not compute on " + type.typeName());
    }
    return lane;
  }

  static Unsupported noKernel(Expression expression, String detail) {
    return new Unsupported("no kernel for " + expression.prettyName() + detail);
  }

  private Term function(Expression expression) {
    for (Family family : FAMILIES) {
      Term term = family.translate(expression, this);
      if (term != null) {
        return term;
      }
    }
    throw noKernel(expression, "");
  }

  private int position(Attribute column) {
    Integer position = positions.get(column.exprId());
    if (position == null) {
      throw new Unsupported("it reads a column that is not in its operator's input");
    }
    return position;
  }

  private static void checkDepth(int depth) {
    if (depth > Term.MAX_DEPTH) {
      throw new Unsupported("it is more than " + Term.MAX_DEPTH + " functions or branches deep");
    }
  }
}
