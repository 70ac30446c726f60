package dev.kindling.rowpath.slots;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.LongFunction;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.IntegralDivide;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Pmod;
import org.apache.spark.sql.catalyst.expressions.Remainder;
import org.apache.spark.sql.catalyst.expressions.codegen.GenerateUnsafeProjection;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

/** The stand-ins that compute in a way of their own, against Spark's interpreter and Java. */
class StandInTest {
  private final Random random = new Random(3);

  @Test
  void divisionByAMultiplierIsExact() {
    checkDivision(DataTypes.LongType, 64, value -> value);
    checkDivision(DataTypes.IntegerType, 32, value -> (int) value);
    checkDivision(DataTypes.ShortType, 16, value -> (short) value);
    checkDivision(DataTypes.ByteType, 8, value -> (byte) value);
  }

  private void checkDivision(DataType type, int bits, LongFunction<Number> narrow) {
    List<Number> values = new ArrayList<>();
    for (int bit = 0; bit < bits; bit++) {
      long power = 1L << bit;
      for (long value : List.of(power, -power, power - 1, power + 1, random.nextLong() >> bit)) {
        values.add(narrow.apply(value));
      }
    }
    var x = new BoundReference(0, type, true);
    for (Number divisor : values.stream().filter(value -> value.longValue() != 0).toList()) {
      var d = new Literal(divisor, type);
      List<Expression> plain = new ArrayList<>(List.of(new Remainder(x, d), new Pmod(x, d)));
      if (bits == 64 && divisor.longValue() != -1) {
        plain.add(new IntegralDivide(x, d));
      }
      List<Expression> slotted = plain.stream().map(Slots::in).toList();
      assertThat(slotted).hasOnlyElementsOfType(SlotDivision.class);
      var generated = GenerateUnsafeProjection.generate(Scala.seq(slotted), false);
      for (Number value : values) {
        var row = new GenericInternalRow(new Object[] {value});
        for (int i = 0; i < plain.size(); i++) {
          assertThat(generated.apply(row).get(i, type))
              .as("%s for %s", plain.get(i), value)
              .isEqualTo(plain.get(i).eval(row));
        }
      }
    }
  }

  @Test
  void anIntSetHoldsItsMembersOnly() {
    int[] pool = new int[200];
    Arrays.setAll(pool, i -> i < 20 ? Integer.MIN_VALUE + i - 10 : random.nextInt() >> i);
    for (int size = 0; size < 100; size++) {
      int[] members = random.ints(size, 0, pool.length).map(i -> pool[i]).toArray();
      var set = new IntSet(members);
      for (int value : pool) {
        assertThat(set.contains(value)).isEqualTo(Arrays.stream(members).anyMatch(m -> m == value));
      }
    }
  }
}
