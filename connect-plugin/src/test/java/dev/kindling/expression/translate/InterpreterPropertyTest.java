package dev.kindling.expression.translate;

import static dev.kindling.expression.translate.RandomExpressions.COLUMNS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.kernels.Engine;
import dev.kindling.kernels.Evaluator;
import dev.kindling.kernels.Tier;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.emit.Emitter;
import dev.kindling.kernels.run.Frame;
import dev.kindling.kernels.shape.BoundShape;
import dev.kindling.kernels.shape.ShapeBuilder;
import dev.kindling.spark.Scala;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.execution.columnar.DOUBLE;
import org.apache.spark.sql.execution.columnar.INT;
import org.apache.spark.sql.execution.columnar.LONG;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kernels against Spark's interpreter, on seeded random trees and rows. */
class InterpreterPropertyTest {
  private static final int TREES = Integer.getInteger("kindling.trees", 400);
  private static final List<Integer> LENGTHS =
      List.of(1, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 33, 63, 64, 65, 130);

  private enum Nulls {
    NONE,
    ALL,
    EVERY_OTHER,
    FIRST,
    LAST,
    FEW,
    MOST
  }

  private record Raised() {}

  private int checked;
  private int leftToSpark;

  /** Expressions read the settings of the thread's active session, which an earlier test left. */
  @BeforeAll
  static void useSparksDefaults() {
    SparkSession.clearActiveSession();
  }

  @ParameterizedTest
  @ValueSource(ints = {128, 256, 512})
  void bothKernelTiersAgreeWithSparksInterpreter(int vectorBits) {
    try (Engine engine = new Engine(Emitter.ofWidth(vectorBits), 64)) {
      for (int tree = 0; tree < TREES; tree++) {
        long seed = vectorBits * 1_000_000L + tree;
        RandomGenerator random = new SplittableRandom(seed);
        RandomExpressions generator = new RandomExpressions(random);
        Expression expression = generator.of(generator.pick(RandomExpressions.TYPES), 1 + tree % 3);
        Translator translator = new Translator(COLUMNS);
        Translation translation = translator.translate(expression);
        if (!translator.derivedColumns().isEmpty()) {
          // It needs 128 bits, which WideDecimalsTest covers.
          continue;
        }
        assertThat(translation).as("%s", expression).isInstanceOf(Translation.Taken.class);
        BoundShape bound =
            new ShapeBuilder().output(((Translation.Taken) translation).term()).build();
        Evaluator evaluator = engine.evaluator(bound, Tier.FUSED);
        for (boolean corners : List.of(false, true)) {
          check(
              "seed " + seed + ": " + expression,
              expression,
              bound,
              evaluator,
              rows(generator, random, corners));
        }
      }
    }
    assertThat(leftToSpark)
        .as("rows that kernels flagged and Spark computes")
        .isLessThan(checked / 20);
  }

  private void check(
      String what,
      Expression expression,
      BoundShape bound,
      Evaluator evaluator,
      List<InternalRow> rows) {
    Expression oracle =
        BindReferences.bindReference(
            expression,
            org.apache.spark.sql.catalyst.expressions.package$.MODULE$.AttributeSeq(
                Scala.seq(COLUMNS)),
            false);
    List<InternalRow> raising = new ArrayList<>();
    List<InternalRow> sound = new ArrayList<>();
    rows.forEach(row -> (eval(oracle, row) instanceof Raised ? raising : sound).add(row));
    for (Tier tier : List.of(Tier.PRIMITIVES, Tier.FUSED)) {
      if (!sound.isEmpty()) {
        agree(what + " on " + tier, oracle, bound, evaluator, tier, sound);
      }
      for (InternalRow row : raising.subList(0, Math.min(2, raising.size()))) {
        List<InternalRow> block = new ArrayList<>(sound.subList(0, sound.size() % 19));
        block.add(row);
        assertThat(run(bound, evaluator, tier, block)).as("%s raises for %s", what, row).isNull();
      }
    }
  }

  /**
   * A kernel may flag a block that Spark can evaluate; the rows that cause it are then set aside.
   */
  private void agree(
      String what,
      Expression oracle,
      BoundShape bound,
      Evaluator evaluator,
      Tier tier,
      List<InternalRow> rows) {
    Frame frame = run(bound, evaluator, tier, rows);
    if (frame != null) {
      for (int i = 0; i < rows.size(); i++, checked++) {
        Object actual = valueAt(frame.outputs().getFirst(), i);
        Object expected = eval(oracle, rows.get(i));
        if (!Objects.equals(actual, expected)) {
          assertThat(String.valueOf(actual)).as("%s for %s", what, rows.get(i)).isEqualTo(expected);
        }
      }
    } else if (rows.size() == 1) {
      leftToSpark++;
    } else {
      int half = Math.min(4, rows.size() / 2);
      agree(what, oracle, bound, evaluator, tier, rows.subList(0, half));
      agree(what, oracle, bound, evaluator, tier, rows.subList(half, 2 * half));
    }
  }

  private static Frame run(
      BoundShape bound, Evaluator evaluator, Tier tier, List<InternalRow> rows) {
    for (int input = 0; input < bound.sources().size(); input++) {
      int source = bound.sources().get(input);
      Column column = evaluator.inputs().get(input);
      for (int row = 0; row < rows.size(); row++) {
        Object value = rows.get(row).get(source, COLUMNS.get(source).dataType());
        Bits.set(column.valid(), row, value != null);
        // A null row keeps whatever an earlier block left in it.
        switch (value) {
          case null -> {}
          case Boolean truth -> Bits.set(column.bits(), row, truth);
          // The kernel reads only the nulls.
          case Object _ when column.lane() == Lane.BOOL -> {}
          case Double number -> column.doubles()[row] = number;
          case Long number -> column.longs()[row] = number;
          case Float number -> column.doubles()[row] = number;

          case Decimal number -> column.longs()[row] = number.toUnscaledLong();
          default -> column.ints()[row] = ((Number) value).intValue();
        }
      }
    }
    return evaluator.run(tier, rows.size());
  }

  private static Object valueAt(Column column, int row) {
    if (!Bits.get(column.valid(), row)) {
      return null;
    }
    return switch (column.lane()) {
      case BOOL -> Bits.get(column.bits(), row);
      case INT -> column.ints()[row];
      case LONG -> column.longs()[row];
      case DOUBLE -> column.doubles()[row];
    };
  }

  /** As its lane must hold it: a tinyint as an int, a float as a double, a decimal unscaled. */
  private static Object eval(Expression expression, InternalRow row) {
    try {
      return switch (expression.eval(row)) {
        case null -> null;
        case Byte number -> (int) number;
        case Short number -> (int) number;
        case Float number -> (double) number;
        case Decimal number -> {
          BigInteger digits =
              number
                  .toJavaBigDecimal()
                  .setScale(((DecimalType) expression.dataType()).scale())
                  .unscaledValue();
          yield digits.bitLength() < Long.SIZE ? (Object) digits.longValue() : digits;
        }
        case Object other -> other;
      };
    } catch (Exception _) {
      return new Raised();
    }
  }

  private static List<InternalRow> rows(
      RandomExpressions generator, RandomGenerator random, boolean corners) {
    int length = generator.pick(LENGTHS);
    Object[][] values = new Object[length][COLUMNS.size()];
    for (int column = 0; column < COLUMNS.size(); column++) {
      Nulls nulls = generator.pick(List.of(Nulls.values()));
      for (int row = 0; row < length; row++) {
        boolean isNull =
            switch (nulls) {
              case NONE -> false;
              case ALL -> column % 2 == 0;
              case EVERY_OTHER -> row % 2 == 0;
              case FIRST -> row == 0;
              case LAST -> row == length - 1;
              case FEW -> random.nextInt(8) == 0;
              case MOST -> random.nextInt(4) != 0;
            };
        values[row][column] =
            isNull ? null : generator.value(COLUMNS.get(column).dataType(), corners);
      }
    }
    return Stream.of(values).<InternalRow>map(GenericInternalRow::new).toList();
  }
}
