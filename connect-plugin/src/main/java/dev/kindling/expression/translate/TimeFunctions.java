package dev.kindling.expression.translate;

import static dev.kindling.expression.translate.Translator.apply;

import dev.kindling.kernels.function.Integers;
import dev.kindling.kernels.shape.Term;
import dev.kindling.spark.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.catalyst.util.DateTimeUtils$;
import org.apache.spark.sql.types.TimeType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Functions of times of day, in nanoseconds. Catalyst has made each a call of a static method. */
final class TimeFunctions {
  private static final long MICROSECOND = 1000;
  private static final long SECOND = Zone.SECOND * MICROSECOND;
  private static final long MINUTE = Zone.MINUTE * MICROSECOND;
  private static final long HOUR = Zone.HOUR * MICROSECOND;
  private static final long DAY = Zone.DAY * MICROSECOND;

  private TimeFunctions() {}

  static @Nullable Term translate(Expression expression, Translator in) {
    if (!(expression instanceof StaticInvoke call && call.staticObject() == DateTimeUtils$.class)) {
      return null;
    }
    List<Expression> a = List.copyOf(Scala.list(call.arguments()));
    return switch (call.functionName()) {
      case "getHoursOfTime" -> TimestampFunctions.field(in.term(a.get(0)), DAY, HOUR);
      case "getMinutesOfTime" -> TimestampFunctions.field(in.term(a.get(0)), HOUR, MINUTE);
      case "getSecondsOfTime" -> TimestampFunctions.field(in.term(a.get(0)), MINUTE, SECOND);
      case "getSecondsOfTimeWithFraction" -> {
        Term time = as(in.term(a.get(0)), (TimeType) a.get(0).dataType());
        yield Zone.count(Zone.sinceLast(time, MINUTE), MICROSECOND);
      }
      case "subtractTimes" -> Zone.count(between(a.get(1), a.get(0), in), MICROSECOND);
      case "timeDiff" -> Zone.count(between(a.get(1), a.get(2), in), unit(a.get(0), call));
      case "timeTrunc" -> truncate(in.term(a.get(1)), unit(a.get(0), call));
      case "timeAddInterval" -> {
        Term sum = Zone.plus(in.term(a.get(0)), Zone.times(in.term(a.get(2)), MICROSECOND));
        Term checked = apply(Integers.WITHIN.raising(), sum, Term.of(0L), Term.of(DAY - 1));
        yield as(checked, (TimeType) call.dataType());
      }
      default -> null;
    };
  }

  /** Without the places that the type lacks. */
  static Term as(Term time, TimeType type) {
    return truncate(time, Decimals.powerOfTen(TimeType.NANOS_PRECISION() - type.precision()));
  }

  private static Term truncate(Term time, long unit) {
    return apply(Integers.SUBTRACT.wrapping(), time, Zone.sinceLast(time, unit));
  }

  private static Term between(Expression start, Expression end, Translator in) {
    return apply(Integers.SUBTRACT.wrapping(), in.term(end), in.term(start));
  }

  private static long unit(Expression name, Expression function) {
    UTF8String unit = DateFunctions.name(name, function);
    try {
      return DAY / DateTimeUtils$.MODULE$.timeDiff(unit, 0, DAY);
    } catch (IllegalArgumentException _) {
      throw Translator.noKernel(function, " in an unknown unit");
    }
  }
}
