package dev.kindling.expression.translate;

import static org.apache.spark.sql.types.DataTypes.BooleanType;
import static org.apache.spark.sql.types.DataTypes.ByteType;
import static org.apache.spark.sql.types.DataTypes.DateType;
import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.ShortType;

import dev.kindling.spark.Scala;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Abs;
import org.apache.spark.sql.catalyst.expressions.Add$;
import org.apache.spark.sql.catalyst.expressions.AddMonths;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BitwiseAnd;
import org.apache.spark.sql.catalyst.expressions.BitwiseCount;
import org.apache.spark.sql.catalyst.expressions.BitwiseGet;
import org.apache.spark.sql.catalyst.expressions.BitwiseNot;
import org.apache.spark.sql.catalyst.expressions.BitwiseOr;
import org.apache.spark.sql.catalyst.expressions.BitwiseXor;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.DateAdd;
import org.apache.spark.sql.catalyst.expressions.DateAddYMInterval;
import org.apache.spark.sql.catalyst.expressions.DateDiff;
import org.apache.spark.sql.catalyst.expressions.DateSub;
import org.apache.spark.sql.catalyst.expressions.DayOfMonth;
import org.apache.spark.sql.catalyst.expressions.DayOfWeek;
import org.apache.spark.sql.catalyst.expressions.DayOfYear;
import org.apache.spark.sql.catalyst.expressions.DivideYMInterval;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExtractANSIIntervalMonths;
import org.apache.spark.sql.catalyst.expressions.ExtractANSIIntervalYears;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Greatest;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.IntegralDivide$;
import org.apache.spark.sql.catalyst.expressions.IsNaN;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.LastDay;
import org.apache.spark.sql.catalyst.expressions.Least;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MakeDate;
import org.apache.spark.sql.catalyst.expressions.MakeYMInterval;
import org.apache.spark.sql.catalyst.expressions.Month;
import org.apache.spark.sql.catalyst.expressions.Multiply$;
import org.apache.spark.sql.catalyst.expressions.MultiplyYMInterval;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NextDay;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.Pmod$;
import org.apache.spark.sql.catalyst.expressions.Quarter;
import org.apache.spark.sql.catalyst.expressions.Remainder$;
import org.apache.spark.sql.catalyst.expressions.ShiftLeft;
import org.apache.spark.sql.catalyst.expressions.ShiftRight;
import org.apache.spark.sql.catalyst.expressions.ShiftRightUnsigned;
import org.apache.spark.sql.catalyst.expressions.Subtract$;
import org.apache.spark.sql.catalyst.expressions.TruncDate;
import org.apache.spark.sql.catalyst.expressions.TryEval;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.expressions.WeekDay;
import org.apache.spark.sql.catalyst.expressions.WeekOfYear;
import org.apache.spark.sql.catalyst.expressions.Year;
import org.apache.spark.sql.catalyst.expressions.YearOfWeek;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.FractionalType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Enumeration;
import scala.Option;
import scala.Tuple2;
import scala.collection.immutable.Seq;

/** Random, well-typed Catalyst trees of the functions that kernels compute, and values for them. */
final class RandomExpressions {
  static final DataType MONTHS = DataTypes.createYearMonthIntervalType();
  private static final DataType YEARS = DataTypes.createYearMonthIntervalType((byte) 0, (byte) 0);
  private static final List<DataType> INTEGRAL =
      List.of(ByteType, ShortType, IntegerType, LongType);
  static final List<DataType> TYPES =
      Stream.concat(
              Stream.of(
                  BooleanType,
                  ByteType,
                  ShortType,
                  IntegerType,
                  LongType,
                  DateType,
                  MONTHS,
                  DoubleType,
                  DataTypes.FloatType,
                  DataTypes.TimestampType,
                  DataTypes.TimestampNTZType,
                  RandomTimes.MICROS),
              RandomNumbers.DECIMALS.stream())
          .toList();

  /** Two of each type, in the order of {@link #TYPES}. */
  static final List<Attribute> COLUMNS =
      IntStream.range(0, 2 * TYPES.size())
          .mapToObj(i -> column("c" + i, TYPES.get(i / 2)))
          .toList();

  private final RandomGenerator random;
  private final RandomNumbers numbers;
  private final RandomTimes times;

  RandomExpressions(RandomGenerator random) {
    this.random = random;
    numbers = new RandomNumbers(this, random);
    times = new RandomTimes(this, random);
  }

  /** Never null. Corners are the type's ends and the neighbours of each power of two. */
  Object value(DataType type, boolean corners) {
    long bits = random.nextInt(-40, 41);
    if (corners && random.nextInt(3) == 0) {
      int width = Math.min(type.defaultSize(), Long.BYTES) * Byte.SIZE;
      long power = 1L << (random.nextBoolean() ? width - 1 : random.nextInt(width));
      bits = (random.nextBoolean() ? power : -power) + random.nextInt(-1, 2);
    } else if (type.equals(DateType)) {
      bits =
          random.nextBoolean() ? random.nextInt(-800_000, 3_000_000) : times.timestamp() / Zone.DAY;
    } else if (type.typeName().startsWith("timestamp")) {
      bits = times.timestamp();
    } else if (type.equals(RandomTimes.MICROS)) {
      bits = times.interval();
    }
    if (type instanceof FractionalType) {
      return numbers.value(type, bits, corners);
    }
    return switch (type.typeName()) {
      case "boolean" -> random.nextBoolean();
      case "byte" -> (byte) (corners ? bits : bits / 4);
      case "short" -> (short) bits;
      default -> type.defaultSize() == Long.BYTES ? (Object) bits : (Object) (int) bits;
    };
  }

  Expression of(DataType type, int depth) {
    if (depth == 0) {
      return leaf(type);
    }
    int below = random.nextInt(4) == 0 ? 0 : depth - 1;
    if (random.nextInt(4) == 0) {
      return choice(type, below);
    }
    return switch (type.typeName()) {
      case "boolean" -> predicate(below);
      case "date" -> date(below);
      case "double", "float" -> numbers.floating(type, below);
      case "timestamp", "timestamp_ntz" -> times.timestamp(type, below);
      case "interval day to second" -> times.interval(below);
      case "interval year to month" -> interval(below);
      case "byte", "short", "integer", "long" ->
          switch (random.nextInt(type.defaultSize() < Integer.BYTES ? 3 : 6)) {
            case 0 -> numbers.integral(type, below);
            case 1, 2 -> integral(type, below);
            case 3 -> cast(field(below), type);
            default -> cast(times.field(below), type);
          };
      default -> numbers.decimal(type, below);
    };
  }

  private Expression leaf(DataType type) {
    int kind = random.nextInt(20);
    if (kind < 14) {
      return COLUMNS.get(2 * TYPES.indexOf(type) + kind % 2);
    }
    return new Literal(kind == 14 ? null : value(type, random.nextBoolean()), type);
  }

  private Expression choice(DataType type, int depth) {
    Expression x = of(type, depth);
    Expression y = of(type, depth);
    return switch (random.nextInt(5)) {
      case 0 -> new If(of(BooleanType, depth), x, y);
      case 1 -> new Coalesce(seq(x, y, leaf(type)));
      case 2 -> new Greatest(seq(x, y, leaf(type)));
      case 3 -> new Least(seq(x, y));
      default ->
          new CaseWhen(
              Scala.seq(
                  List.of(
                      new Tuple2<>(of(BooleanType, depth), x), new Tuple2<>(leaf(BooleanType), y))),
              Option.apply(random.nextBoolean() ? leaf(type) : null));
    };
  }

  private Expression predicate(int depth) {
    DataType type = pick(TYPES);
    Expression x = of(type, depth);
    Expression y = of(type, depth);
    return switch (random.nextInt(13)) {
      case 0 -> new EqualTo(x, y);
      case 1 -> new EqualNullSafe(x, y);
      case 2 -> new LessThan(x, y);
      case 3 -> new LessThanOrEqual(x, y);
      case 4 -> new GreaterThan(x, y);
      case 5 -> new GreaterThanOrEqual(x, y);
      case 6 -> new In(x, seq(y, leaf(type), leaf(type)));
      case 7 -> type.equals(DoubleType) ? new IsNaN(x) : new IsNull(x);
      case 8 -> new IsNotNull(x);
      case 9 -> new And(of(BooleanType, depth), of(BooleanType, depth));
      case 10 -> new Or(of(BooleanType, depth), of(BooleanType, depth));
      case 11 -> new Not(of(BooleanType, depth));
      default -> cast(of(pick(INTEGRAL), depth), BooleanType);
    };
  }

  private Expression integral(DataType type, int depth) {
    Expression x = of(type, depth);
    Expression y = of(type, depth);
    boolean wide = type.defaultSize() >= Integer.BYTES;
    return switch (random.nextInt(17)) {
      case 0 -> Add$.MODULE$.apply(x, y, mode());
      case 1 -> Subtract$.MODULE$.apply(x, y, mode());
      case 2 -> Multiply$.MODULE$.apply(x, y, mode());
      case 3 -> Remainder$.MODULE$.apply(x, y, mode());
      case 4 -> Pmod$.MODULE$.apply(x, y, ansiOrLegacy());
      case 5 -> new UnaryMinus(x, random.nextBoolean());
      case 6 -> new Abs(x, random.nextBoolean());
      case 7 -> new BitwiseAnd(x, y);
      case 8 -> new BitwiseOr(x, y);
      case 9 -> new BitwiseXor(x, new BitwiseNot(y));
      case 10 -> wide ? new ShiftLeft(x, of(IntegerType, depth)) : x;
      case 11 -> wide ? new ShiftRight(x, of(IntegerType, depth)) : x;
      case 12 -> wide ? new ShiftRightUnsigned(x, of(IntegerType, depth)) : x;
      case 13 -> type.equals(LongType) ? IntegralDivide$.MODULE$.apply(x, y, ansiOrLegacy()) : x;
      case 14 ->
          cast(random.nextBoolean() ? of(MONTHS, depth) : cast(of(MONTHS, depth), YEARS), type);
      case 15 -> cast(of(BooleanType, depth), type);
      default -> cast(of(pick(INTEGRAL), depth), type);
    };
  }

  private Expression field(int depth) {
    Expression date = of(DateType, depth);
    return switch (random.nextInt(14)) {
      case 0 -> new Year(date);
      case 1 -> new Quarter(date);
      case 2 -> new Month(date);
      case 3 -> new DayOfMonth(date);
      case 4 -> new DayOfWeek(date);
      case 5 -> new WeekDay(date);
      case 6 -> new DayOfYear(date);
      case 7 -> new WeekOfYear(date);
      case 8 -> new YearOfWeek(date);
      case 9 -> new DateDiff(date, of(DateType, depth));
      case 10 -> new BitwiseCount(of(pick(INTEGRAL), depth));
      case 11 -> new ExtractANSIIntervalYears(of(MONTHS, depth));
      case 12 -> cast(new ExtractANSIIntervalMonths(of(MONTHS, depth)), IntegerType);
      default ->
          cast(new BitwiseGet(of(pick(INTEGRAL), depth), of(IntegerType, depth)), IntegerType);
    };
  }

  private Expression date(int depth) {
    Expression date = of(DateType, depth);
    Expression n = of(IntegerType, depth);
    return switch (random.nextInt(8)) {
      case 0 -> new DateAdd(date, n);
      case 1 -> new DateSub(date, of(ShortType, depth));
      case 2 -> new AddMonths(date, n);
      case 3 -> new DateAddYMInterval(date, of(MONTHS, depth));
      case 4 -> new LastDay(date);
      case 5 -> new NextDay(date, text("MO", "tue", "WED", "TH", "Friday", "SA", "SU"), true);
      case 6 -> new TruncDate(date, text("YEAR", "quarter", "MM", "WEEK", "DAY"));
      default -> new MakeDate(new Year(date), n, of(IntegerType, depth), random.nextBoolean());
    };
  }

  private Expression interval(int depth) {
    Expression x = of(MONTHS, depth);
    Expression n = of(pick(INTEGRAL), depth);
    return switch (random.nextInt(9)) {
      case 0 -> Add$.MODULE$.apply(x, of(MONTHS, depth), ansiOrLegacy());
      case 1 -> new TryEval(Subtract$.MODULE$.apply(x, of(MONTHS, depth), EvalMode.ANSI()));
      case 2 -> new UnaryMinus(x, random.nextBoolean());
      case 3 -> new Abs(x, random.nextBoolean());
      case 4 -> new MultiplyYMInterval(x, n);
      case 5 -> new TryEval(new MultiplyYMInterval(x, n));
      case 6 -> new DivideYMInterval(x, n);
      case 7 -> new MakeYMInterval(of(IntegerType, depth), of(IntegerType, depth));
      default -> cast(random.nextBoolean() ? n : cast(n, YEARS), MONTHS);
    };
  }

  Expression cast(Expression child, DataType type) {
    return new Cast(child, type, times.zone(), mode());
  }

  Enumeration.Value mode() {
    return random.nextInt(3) == 0 ? EvalMode.TRY() : ansiOrLegacy();
  }

  Enumeration.Value ansiOrLegacy() {
    return random.nextBoolean() ? EvalMode.ANSI() : EvalMode.LEGACY();
  }

  Expression text(String... choices) {
    return new Literal(UTF8String.fromString(pick(List.of(choices))), DataTypes.StringType);
  }

  <T> T pick(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }

  private static Seq<Expression> seq(Expression... items) {
    return Scala.seq(List.of(items));
  }

  static Attribute column(String name, DataType type) {
    return new AttributeReference(
        name, type, true, Metadata.empty(), NamedExpression.newExprId(), Scala.seq(List.of()));
  }
}
