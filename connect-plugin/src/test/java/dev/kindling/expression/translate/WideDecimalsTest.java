package dev.kindling.expression.translate;

import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.createDecimalType;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.bridge.CatalystValues;
import dev.kindling.bridge.ValueTypes;
import dev.kindling.expression.derived.WideColumn;
import dev.kindling.expression.derived.WideDecimal;
import dev.kindling.kernels.vector.Decimal128;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.VectorBuilder;
import dev.kindling.spark.Scala;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Abs;
import org.apache.spark.sql.catalyst.expressions.Add$;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Divide$;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Multiply$;
import org.apache.spark.sql.catalyst.expressions.Round;
import org.apache.spark.sql.catalyst.expressions.Subtract$;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.junit.jupiter.api.Test;
import scala.Enumeration;
import scala.Option;

/** Decimals of 128 bits against Spark's interpreter, on seeded random trees and rows. */
class WideDecimalsTest {
  private static final int TREES = Integer.getInteger("kindling.trees", 2000);
  private static final int ROWS = 20;

  private static final List<Attribute> COLUMNS =
      Stream.of(
              createDecimalType(7, 2),
              createDecimalType(18, 0),
              createDecimalType(27, 2),
              createDecimalType(38, 18),
              createDecimalType(38, 38),
              createDecimalType(38, 0))
          .<Attribute>map(
              type -> DataTypeUtils.toAttribute(new StructField("c", type, true, Metadata.empty())))
          .toList();

  private final Random random = new Random(1);

  @Test
  void giveSparksValueOrLeaveTheRowToSpark() {
    SparkSession.clearActiveSession();
    int values = 0;
    int needlessFailures = 0;
    for (int tree = 0; tree < TREES; tree++) {
      Expression expression = tree(1 + tree % 3);
      Translator translator = new Translator(COLUMNS);
      if (!(translator.translate(expression) instanceof Translation.Wide translation)) {
        continue;
      }
      WideDecimal wide = ((WideColumn) translator.derivedColumns().getFirst()).expression();
      Expression oracle =
          BindReferences.bindReference(
              expression,
              org.apache.spark.sql.catalyst.expressions.package$.MODULE$.AttributeSeq(
                  Scala.seq(COLUMNS)),
              false);
      for (int i = 0; i < ROWS; i++) {
        Object[] row = COLUMNS.stream().map(column -> value(column.dataType())).toArray();
        Object expected = eval(oracle, row);
        Decimal128 into = new Decimal128();
        WideDecimal.Outcome outcome = wide.evaluate(column -> vector(row, column), 0, into);
        if (expected == WideDecimal.Outcome.FAILED) {
          assertThat(translation.term().raises()).as("%s may raise", expression).isTrue();
        } else if (outcome == WideDecimal.Outcome.FAILED) {
          needlessFailures++;
          continue;
        }
        values += outcome == WideDecimal.Outcome.VALUE ? 1 : 0;
        assertThat(outcome == WideDecimal.Outcome.VALUE ? into.toBigDecimal() : (Object) outcome)
            .as("%s for %s", expression, new GenericInternalRow(row))
            .isEqualTo(expected);
      }
    }
    assertThat(values).isGreaterThan(TREES * ROWS / 5);
    assertThat(needlessFailures).isLessThan(values / 5);
  }

  private Expression tree(int depth) {
    if (depth == 0) {
      Attribute column = COLUMNS.get(random.nextInt(COLUMNS.size()));
      return random.nextInt(5) > 0
          ? column
          : new Literal(value(column.dataType()), column.dataType());
    }
    Expression x = tree(depth - 1);
    Expression y = tree(depth - 1);
    Enumeration.Value mode =
        List.of(EvalMode.ANSI(), EvalMode.LEGACY(), EvalMode.TRY()).get(random.nextInt(3));
    Expression likeX = new Cast(y, x.dataType(), Option.empty(), mode);
    return switch (random.nextInt(11)) {
      case 0 -> Add$.MODULE$.apply(x, y, mode);
      case 1 -> Subtract$.MODULE$.apply(x, y, mode);
      case 2 -> Multiply$.MODULE$.apply(x, y, mode);
      case 3 -> random.nextBoolean() ? new UnaryMinus(x, true) : new Abs(x, true);
      case 4 -> new Round(x, new Literal(random.nextInt(30), IntegerType), true);
      case 5 -> likeX;
      case 6 -> new Coalesce(Scala.seq(List.of(x, likeX)));
      case 7 -> new If(new LessThan(x, likeX), x, likeX);
      default -> Divide$.MODULE$.apply(x, y, mode);
    };
  }

  private Decimal value(DataType of) {
    DecimalType type = (DecimalType) of;
    StringBuilder digits = new StringBuilder(random.nextBoolean() ? "-0" : "0");
    int fixed = random.nextInt(30);
    IntStream.range(0, random.nextInt(type.precision() + 1))
        .forEach(_ -> digits.append(fixed < 10 ? fixed : random.nextInt(10)));
    BigDecimal value = new BigDecimal(new BigInteger(digits.toString()), type.scale());
    return random.nextInt(12) == 0 ? null : Decimal.apply(value, type.precision(), type.scale());
  }

  private static FlatVector vector(Object[] row, int column) {
    DataType type = COLUMNS.get(column).dataType();
    VectorBuilder builder = new VectorBuilder(ValueTypes.of(type));
    CatalystValues.append(builder, row[column], type);
    return builder.build().flat();
  }

  private static Object eval(Expression expression, Object[] row) {
    try {
      return expression.eval(new GenericInternalRow(row)) instanceof Decimal value
          ? value.toJavaBigDecimal().setScale(((DecimalType) expression.dataType()).scale())
          : WideDecimal.Outcome.NULL;
    } catch (ArithmeticException _) {
      return WideDecimal.Outcome.FAILED;
    }
  }
}
