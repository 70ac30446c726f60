package dev.kindling.cli.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.connect.proto.DataType;
import org.apache.spark.connect.proto.DataType.KindCase;
import org.apache.spark.connect.proto.Expression;
import org.apache.spark.connect.proto.Project;
import org.apache.spark.connect.proto.Relation;
import org.apache.spark.connect.proto.ToDF;
import org.jspecify.annotations.Nullable;

/**
 * Stands for a result that is too large to fetch. It does not depend on the order of the rows.
 *
 * @param ofAll a hash of all the values
 * @param rounded a hash of the columns that are not floating, then totals of each of the others
 */
record Checksum(long rows, @Nullable Object ofAll, List<?> rounded) {
  /** Other types are hashed as text: Spark hashes no map, and misses the nulls in an array. */
  private static final Set<KindCase> HASHED =
      Set.of(
          KindCase.BOOLEAN,
          KindCase.BYTE,
          KindCase.SHORT,
          KindCase.INTEGER,
          KindCase.LONG,
          KindCase.FLOAT,
          KindCase.DOUBLE,
          KindCase.DECIMAL,
          KindCase.DATE,
          KindCase.TIMESTAMP,
          KindCase.TIMESTAMP_NTZ,
          KindCase.BINARY);

  /** Reads the answer to {@link #query}. */
  static Checksum of(QueryResult result) {
    List<?> row = result.rows().getFirst();
    return new Checksum((Long) row.getFirst(), row.get(1), row.subList(2, row.size()));
  }

  static Relation query(Relation rows, DataType schema) {
    List<String> names = new ArrayList<>();
    List<String> all = new ArrayList<>();
    List<String> exact = new ArrayList<>();
    List<String> magnitudes = new ArrayList<>();
    for (DataType.StructField field : schema.getStruct().getFieldsList()) {
      String name = "c" + names.size();
      names.add(name);
      KindCase kind = field.getDataType().getKindCase();
      // Spark's hash passes over a null, so it would not see a value move to the next column.
      String value = (HASHED.contains(kind) ? "%1$s" : "string(%1$s)") + ", %1$s IS NULL";
      all.add(value.formatted(name));
      if (kind == KindCase.DOUBLE || kind == KindCase.FLOAT) {
        // One NaN or infinity would hide all the other values in a sum, so those are hashed.
        String finite = "abs(%s) < double('inf')".formatted(name);
        exact.add("if(%s, 0, %s)".formatted(finite, name));
        // The sign, unless the value is so near 0 that rounding may have chosen it.
        exact.add(name + " < -1e-6");
        magnitudes.add("if(%s, abs(%s), 0)".formatted(finite, name));
      } else {
        exact.add(all.getLast());
      }
    }
    // Each row has a weight of its own, so that a value in another row gives another total.
    String weight = "(1 + pmod(xxhash64(%s), 1000) / 1e3)".formatted(String.join(", ", exact));
    Stream<String> totals = magnitudes.stream().map(value -> "sum(" + value + " * " + weight + ")");
    Project.Builder project =
        Project.newBuilder()
            .setInput(
                Relation.newBuilder()
                    .setToDf(ToDF.newBuilder().setInput(rows).addAllColumnNames(names)));
    Stream.concat(Stream.of("count(*)", hash(all), hash(exact)), totals)
        .map(sql -> Expression.ExpressionString.newBuilder().setExpression(sql))
        .forEach(sql -> project.addExpressions(Expression.newBuilder().setExpressionString(sql)));
    return Relation.newBuilder().setProject(project).build();
  }

  private static String hash(List<String> values) {
    return "sum(CAST(xxhash64(%s) AS decimal(20, 0)))".formatted(String.join(", ", values));
  }
}
