package dev.kindling.expression.translate;

import static org.apache.spark.sql.types.DataTypes.*;

import java.math.BigDecimal;
import java.util.List;
import java.util.random.RandomGenerator;
import org.apache.spark.sql.catalyst.expressions.Abs;
import org.apache.spark.sql.catalyst.expressions.Add$;
import org.apache.spark.sql.catalyst.expressions.BRound;
import org.apache.spark.sql.catalyst.expressions.Ceil;
import org.apache.spark.sql.catalyst.expressions.Divide$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Floor;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Multiply$;
import org.apache.spark.sql.catalyst.expressions.NaNvl;
import org.apache.spark.sql.catalyst.expressions.Pmod$;
import org.apache.spark.sql.catalyst.expressions.Remainder$;
import org.apache.spark.sql.catalyst.expressions.Rint;
import org.apache.spark.sql.catalyst.expressions.Round;
import org.apache.spark.sql.catalyst.expressions.RoundCeil;
import org.apache.spark.sql.catalyst.expressions.RoundFloor;
import org.apache.spark.sql.catalyst.expressions.Sqrt;
import org.apache.spark.sql.catalyst.expressions.Subtract$;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.ShortType;

/** Random trees of floats, doubles and decimals, and the values on which those go wrong. */
final class RandomNumbers {
  static final List<DataType> DECIMALS =
      List.of(createDecimalType(5, 2), createDecimalType(18, 6), createDecimalType(38, 4));

  private static final List<Double> DOUBLES =
      List.of(
          0.0,
          -0.0,
          1.0,
          -1.5,
          2.5,
          0.285,
          1.005,
          Double.NaN,
          Double.POSITIVE_INFINITY,
          Double.MIN_VALUE,
          1e308,
          1e-40,
          0x1p31,
          -0x1p63);

  private final RandomExpressions all;
  private final RandomGenerator random;

  RandomNumbers(RandomExpressions all, RandomGenerator random) {
    this.all = all;
    this.random = random;
  }

  Object value(DataType type, long bits, boolean corners) {
    if (type instanceof org.apache.spark.sql.types.DecimalType decimal) {
      // Fives make ties, and nines carry.
      long digits = random.nextBoolean() ? bits : bits * all.pick(List.of(5L, 50L, 125L, 500_000L));
      long limit = Math.powExact(10L, Math.min(18, decimal.precision()));
      long unscaled =
          corners && random.nextInt(8) == 0
              ? limit - 1
              : decimal.precision() > 18 ? digits : digits % limit;
      return Decimal.apply(
          BigDecimal.valueOf(unscaled, decimal.scale()), decimal.precision(), decimal.scale());
    }
    double value =
        corners && random.nextInt(3) == 0
            ? all.pick(DOUBLES)
            : bits / all.pick(List.of(7.0, 8.0, 200.0, 1000.0));
    return type.equals(FloatType) ? (Object) (float) value : (Object) value;
  }

  Expression floating(DataType type, int depth) {
    Expression x = all.of(type, depth);
    Expression y = all.of(type, depth);
    boolean wide = type.equals(DoubleType);
    return switch (random.nextInt(15)) {
      case 0 -> Add$.MODULE$.apply(x, y, all.mode());
      case 1 -> Subtract$.MODULE$.apply(x, y, all.mode());
      case 2 -> Multiply$.MODULE$.apply(x, y, all.mode());
      case 3 -> wide ? Divide$.MODULE$.apply(x, y, all.mode()) : x;
      case 4 -> Remainder$.MODULE$.apply(x, y, all.mode());
      case 5 -> Pmod$.MODULE$.apply(x, y, all.ansiOrLegacy());
      case 6 -> new UnaryMinus(x, true);
      case 7 -> new Abs(x, true);
      case 8 -> wide ? new Sqrt(x) : new NormalizeNaNAndZero(x);
      case 9 -> wide ? new Rint(x) : x;
      case 10 -> new NaNvl(x, y);
      case 11 -> round(x, random.nextInt(4));
      default -> all.cast(any(depth), type);
    };
  }

  Expression decimal(DataType type, int depth) {
    Expression x = all.of(all.pick(DECIMALS), depth);
    Expression y = all.of(all.pick(DECIMALS), depth);
    Literal places = new Literal(random.nextInt(-3, 6), IntegerType);
    Expression result =
        switch (random.nextInt(12)) {
          case 0 -> Add$.MODULE$.apply(x, y, all.mode());
          case 1 -> Subtract$.MODULE$.apply(x, y, all.mode());
          case 2, 3 -> Multiply$.MODULE$.apply(x, y, all.mode());
          case 4 -> random.nextBoolean() ? new UnaryMinus(x, true) : new Abs(x, true);
          case 5 -> round(x, (Integer) places.value());
          case 6 -> random.nextBoolean() ? new RoundFloor(x, places) : new RoundCeil(x, places);
          case 7 -> random.nextBoolean() ? new Floor(x) : new Ceil(x);
          // A wider divisor would need 128 bits.
          case 8 ->
              Divide$.MODULE$.apply(
                  all.of(all.pick(DECIMALS.subList(0, 2)), depth),
                  all.of(DECIMALS.getFirst(), depth),
                  all.mode());
          case 9 -> Remainder$.MODULE$.apply(x, y, all.mode());
          default -> any(depth);
        };
    return all.cast(result, type);
  }

  Expression integral(DataType type, int depth) {
    return switch (random.nextInt(4)) {
      case 0 -> round(all.of(type, depth), random.nextInt(-3, 1));
      case 1 -> all.cast(new Floor(all.of(DoubleType, depth)), type);
      case 2 -> all.cast(new Ceil(all.of(DoubleType, depth)), type);
      default -> all.cast(any(depth), type);
    };
  }

  private Expression any(int depth) {
    return all.of(
        random.nextBoolean()
            ? all.pick(DECIMALS)
            : all.pick(List.of(FloatType, DoubleType, ShortType, LongType)),
        depth);
  }

  private Expression round(Expression x, int places) {
    Literal scale = new Literal(places, IntegerType);
    return random.nextBoolean()
        ? new Round(x, scale, random.nextBoolean())
        : new BRound(x, scale, random.nextBoolean());
  }
}
