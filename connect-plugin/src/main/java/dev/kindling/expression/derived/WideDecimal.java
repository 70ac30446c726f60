package dev.kindling.expression.derived;

import dev.kindling.kernels.vector.Decimal128;
import dev.kindling.kernels.vector.FlatVector;
import java.io.Serializable;
import java.math.MathContext;
import java.util.function.IntFunction;

/** An expression over decimals of 128 bits, which no lane holds. A boolean is 0 or 1. */
public sealed interface WideDecimal extends Serializable {
  enum Outcome {
    VALUE,
    NULL,
    /** Spark's code has to evaluate the row, and may raise an error. */
    FAILED
  }

  /** Leaves a row's value in {@code into}, if it has one. */
  Outcome evaluate(IntFunction<FlatVector> columns, int row, Decimal128 into);

  /** A column of decimals or integers. */
  record Input(int column, int scale) implements WideDecimal {
    @Override
    public Outcome evaluate(IntFunction<FlatVector> columns, int row, Decimal128 into) {
      FlatVector values = columns.apply(column);
      into.set(values.high(row), values.values()[row], scale);
      return values.isNull(row) ? Outcome.NULL : Outcome.VALUE;
    }
  }

  record Constant(long high, long low, int scale, Outcome outcome) implements WideDecimal {
    public static final Constant NULL = new Constant(0, 0, 0, Outcome.NULL);

    @Override
    public Outcome evaluate(IntFunction<FlatVector> columns, int row, Decimal128 into) {
      into.set(high, low, scale);
      return outcome;
    }
  }

  /** The type to which a result is rounded, and what becomes of one that it cannot hold. */
  record Target(int precision, int scale, Outcome onError) implements Serializable {
    Outcome round(Decimal128 value) {
      return value.round(precision, scale) ? Outcome.VALUE : onError;
    }
  }

  record Rounded(WideDecimal child, Target target) implements WideDecimal {
    @Override
    public Outcome evaluate(IntFunction<FlatVector> columns, int row, Decimal128 into) {
      Outcome outcome = child.evaluate(columns, row, into);
      return outcome == Outcome.VALUE ? target.round(into) : outcome;
    }
  }

  /** A negation, or with {@code onlyNegatives} an absolute value. */
  record Negated(WideDecimal child, boolean onlyNegatives) implements WideDecimal {
    @Override
    public Outcome evaluate(IntFunction<FlatVector> columns, int row, Decimal128 into) {
      Outcome outcome = child.evaluate(columns, row, into);
      if (outcome != Outcome.VALUE || (onlyNegatives && into.signum() >= 0)) {
        return outcome;
      }
      into.negate();
      // Spark rounds to 34 digits here.
      return into.hasAtMost(MathContext.DECIMAL128.getPrecision()) ? outcome : Outcome.FAILED;
    }
  }

  /** It is null if an operand is. Both are evaluated even so, since Spark may take either first. */
  sealed interface Binary extends WideDecimal {
    WideDecimal left();

    WideDecimal right();

    Outcome apply(Decimal128 into, Decimal128 operand);

    @Override
    default Outcome evaluate(IntFunction<FlatVector> columns, int row, Decimal128 into) {
      Decimal128 operand = new Decimal128();
      Outcome first = left().evaluate(columns, row, into);
      Outcome second = right().evaluate(columns, row, operand);
      if (first == Outcome.VALUE && second == Outcome.VALUE) {
        return apply(into, operand);
      }
      return first == Outcome.FAILED || second == Outcome.FAILED ? Outcome.FAILED : Outcome.NULL;
    }
  }

  enum Operation {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE
  }

  record Arithmetic(Operation operation, WideDecimal left, WideDecimal right, Target target)
      implements Binary {
    @Override
    public Outcome apply(Decimal128 into, Decimal128 operand) {
      switch (operation) {
        case ADD -> into.add(operand);
        case SUBTRACT -> {
          operand.negate();
          into.add(operand);
        }
        case MULTIPLY -> into.multiply(operand);
        case DIVIDE -> {
          if (operand.signum() == 0) {
            return target.onError();
          }
          into.divide(operand, target.scale());
        }
      }
      return target.round(into);
    }
  }

  /** A comparison, by its result where the left side is less, equal and greater. */
  record Comparison(
      WideDecimal left, WideDecimal right, boolean less, boolean equal, boolean greater)
      implements Binary {
    @Override
    public Outcome apply(Decimal128 into, Decimal128 operand) {
      int order = into.compare(operand);
      return truth(order < 0 ? less : order == 0 ? equal : greater, into);
    }
  }

  record NullTest(WideDecimal child, boolean ifNull) implements WideDecimal {
    @Override
    public Outcome evaluate(IntFunction<FlatVector> columns, int row, Decimal128 into) {
      Outcome outcome = child.evaluate(columns, row, into);
      return outcome == Outcome.FAILED ? outcome : truth((outcome == Outcome.NULL) == ifNull, into);
    }
  }

  record Branch(WideDecimal condition, WideDecimal then, WideDecimal otherwise)
      implements WideDecimal {
    @Override
    public Outcome evaluate(IntFunction<FlatVector> columns, int row, Decimal128 into) {
      Outcome outcome = condition.evaluate(columns, row, into);
      return outcome == Outcome.FAILED
          ? outcome
          : (outcome == Outcome.VALUE && into.signum() != 0 ? then : otherwise)
              .evaluate(columns, row, into);
    }
  }

  record FirstNotNull(WideDecimal first, WideDecimal second) implements WideDecimal {
    @Override
    public Outcome evaluate(IntFunction<FlatVector> columns, int row, Decimal128 into) {
      Outcome outcome = first.evaluate(columns, row, into);
      return outcome == Outcome.NULL ? second.evaluate(columns, row, into) : outcome;
    }
  }

  private static Outcome truth(boolean holds, Decimal128 into) {
    into.set(0, holds ? 1 : 0, 0);
    return Outcome.VALUE;
  }
}
