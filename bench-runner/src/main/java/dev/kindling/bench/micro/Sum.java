package dev.kindling.bench.micro;

import static org.apache.spark.sql.types.DataTypes.IntegerType;

import dev.kindling.spark.Scala;
import java.util.List;
import java.util.function.ToIntFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.MutableProjection;
import org.apache.spark.sql.catalyst.expressions.SpecificInternalRow;
import org.apache.spark.sql.catalyst.expressions.codegen.GenerateMutableProjection;

/** {@link Task#SUM} by Spark. It reads the same arrays as a kernel, through one reused row. */
final class Sum {
  private Sum() {}

  static ToIntFunction<int[]> interpreted(Task.Input input) {
    Expression tree = tree();
    return byRow(input, row -> (Integer) tree.eval(row));
  }

  static ToIntFunction<int[]> generated(Task.Input input) {
    MutableProjection code =
        GenerateMutableProjection.generate(Scala.<Expression>seq(List.of(tree())), true)
            .target(new SpecificInternalRow(Scala.seq(List.of(IntegerType))));
    return byRow(input, row -> code.apply(row).getInt(0));
  }

  private static Expression tree() {
    return new Add(
        new BoundReference(0, IntegerType, false), new BoundReference(1, IntegerType, false));
  }

  private static ToIntFunction<int[]> byRow(Task.Input input, ToIntFunction<InternalRow> sum) {
    InternalRow row = new SpecificInternalRow(Scala.seq(List.of(IntegerType, IntegerType)));
    return out -> {
      for (int at = 0; at < input.a.length; at++) {
        row.setInt(0, input.a[at]);
        row.setInt(1, input.b[at]);
        out[at] = sum.applyAsInt(row);
      }
      return input.a.length;
    };
  }
}
