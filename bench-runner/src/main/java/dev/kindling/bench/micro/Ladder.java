package dev.kindling.bench.micro;

import dev.kindling.spark.Scala;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.AddMonths;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.DateAdd;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Greatest;
import org.apache.spark.sql.catalyst.expressions.LastDay;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** {@link dev.kindling.cli.Workloads#ladder} as Catalyst's trees. */
final class Ladder {
  static final List<Attribute> COLUMNS =
      List.copyOf(
          Scala.list(DataTypeUtils.toAttributes(new StructType().add("d", DataTypes.DateType))));

  private Ladder() {}

  /** New trees on each call, as for each query: Catalyst's nodes remember what they work out. */
  static List<Expression> of(int entries, int firstConstant) {
    return IntStream.range(firstConstant, firstConstant + entries).mapToObj(Ladder::entry).toList();
  }

  private static Expression entry(int constant) {
    Expression d = COLUMNS.getFirst();
    Expression k = new Literal(constant, DataTypes.IntegerType);
    return new Greatest(
        Scala.<Expression>seq(List.of(new AddMonths(d, k), new DateAdd(d, k), new LastDay(d))));
  }
}
