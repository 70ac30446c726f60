package dev.kindling.expression.translate;

import dev.kindling.expression.derived.DerivedColumn;
import dev.kindling.kernels.Warnings;
import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.function.Function;
import dev.kindling.kernels.shape.Term;
import dev.kindling.spark.Catalyst;
import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/**
 * Translates expressions over one input. A column's source is its position in that input, and the
 * derived columns are numbered on from there.
 */
public final class Translator {
  /** One family of functions. It gives null for an expression that is not one of its own. */
  private interface Family {
    @Nullable Term translate(Expression expression, Translator translator);
  }

  private static final List<Family> FAMILIES =
      List.of(
          RuntimeFilters::translate,
          Strings::translate,
          WideDecimals::translate,
          Decimals::translate,
          DateFunctions::translate,
          Logic::translate,
          Intervals::translate,
          Arithmetic::translate,
          Casts::translate,
          MathFunctions::translate,
          TimestampFunctions::translate,
          TimeFunctions::translate);

  private final Map<ExprId, Integer> positions = new HashMap<>();
  private final int width;
  private final Map<DerivedColumn, Integer> derived = new LinkedHashMap<>();
  private int depth;

  public Translator(List<Attribute> input) {
    width = input.size();
    int position = 0;
    for (Attribute attribute : input) {
      positions.putIfAbsent(attribute.exprId(), position++);
    }
  }

  /** Those of all translations so far, in the order of their sources. */
  public List<DerivedColumn> derivedColumns() {
    return List.copyOf(derived.keySet());
  }

  /** Never throws: a fault in here, or in the emitter, declines the expression too. */
  public Translation translate(Expression expression) {
    depth = 0;
    try {
      Translation wide = WideDecimals.output(expression, this);
      if (wide != null) {
        return wide;
      }
      Choice choice =
          expression.dataType() instanceof StringType ? Choice.of(expression, this) : null;
      Term term = term(choice == null ? expression : choice.index());
      SizeLimit.check(term);
      return choice == null ? new Translation.Taken(term) : new Translation.Chosen(choice, term);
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
    var _ = lane(expression.dataType());
    depth--;
    return term;
  }

  /**
   * A term that is null where the expression is. A column of any type has one, which spares reading
   * its values.
   */
  Term nullsOf(Expression expression) {
    return switch (expression) {
      case Attribute column -> new Term.Column(Lane.BOOL, position(column));
      case Literal literal when Lanes.isText(literal.dataType()) ->
          literal(literal.value() == null ? null : true, DataTypes.BooleanType);
      case Expression _ when expression.dataType() instanceof StringType ->
          new Term.Column(Lane.BOOL, Strings.text(expression, this).column());
      default -> term(expression);
    };
  }

  Term.Column column(DerivedColumn column) {
    return new Term.Column(
        column.lane(), derived.computeIfAbsent(column, _ -> width + derived.size()));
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
      case Float number -> Term.of(number.doubleValue());
      case Decimal number -> Decimals.literal(number, (DecimalType) type);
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
    return new Unsupported("no kernel for " + Catalyst.sqlName(expression) + detail);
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

  /** Whether all the columns that it reads are the input's. */
  public boolean readsOnlyInput(Expression expression) {
    return expression.references().forall(column -> positions.containsKey(column.exprId()));
  }

  /** Where a column is in the input. */
  public int position(Attribute column) {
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
