package dev.kindling.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Compares rows by value: all NaNs are the same, and -0.0 is not 0.0.
 *
 * @param schema the leading columns of the rows; any others are ignored
 * @param rounded whether floating columns may differ by what adding in another order can do
 */
record RowComparison(StructType schema, boolean rounded) {
  /** Some million additions, each off by a part in 10^16. */
  private static final double ROUNDING = 1e-9;

  /** A row: the text of what must be equal, and the values that may be rounded. */
  private record Line(String exact, List<Double> floating) {
    boolean matches(Line other) {
      return exact.equals(other.exact)
          && IntStream.range(0, floating.size())
              .allMatch(at -> isClose(floating.get(at), other.floating.get(at)));
    }

    @Override
    public String toString() {
      return floating.isEmpty() ? exact : exact + " with " + floating;
    }
  }

  Optional<String> inOrder(List<UnsafeRow> actual, List<UnsafeRow> expected) {
    for (int at = 0; at < Math.min(actual.size(), expected.size()); at++) {
      Line ours = line(actual.get(at));
      Line theirs = line(expected.get(at));
      if (!ours.matches(theirs)) {
        String cause = inAnyOrder(actual, expected).orElse("the rows are in another order");
        return Optional.of("row %d is %s, not %s; %s".formatted(at, ours, theirs, cause));
      }
    }
    return actual.size() == expected.size() ? Optional.empty() : inAnyOrder(actual, expected);
  }

  Optional<String> inAnyOrder(List<UnsafeRow> actual, List<UnsafeRow> expected) {
    Optional<String> extra = firstNotAmong(actual, expected);
    if (extra.isEmpty() && actual.size() == expected.size()) {
      return Optional.empty();
    }
    return Optional.of(
        "%d rows for %d expected%s%s"
            .formatted(
                actual.size(),
                expected.size(),
                extra.map(row -> "\n  unexpected: " + row).orElse(""),
                firstNotAmong(expected, actual).map(row -> "\n  missing:    " + row).orElse("")));
  }

  /** A row that is left over when each has been paired with a candidate of its own. */
  Optional<String> firstNotAmong(List<UnsafeRow> rows, List<UnsafeRow> candidates) {
    Map<String, Deque<Line>> unpaired =
        sortedLines(candidates).collect(groupingBy(Line::exact, toCollection(ArrayDeque::new)));
    for (Line line : sortedLines(rows).toList()) {
      Deque<Line> alike = unpaired.getOrDefault(line.exact, new ArrayDeque<>());
      Optional<Line> partner = alike.stream().filter(line::matches).findFirst();
      if (partner.isEmpty()) {
        return Optional.of(line.toString());
      }
      alike.remove(partner.get());
    }
    return Optional.empty();
  }

  /** Sorted, so that a row's partner is nearly always the first candidate. */
  private Stream<Line> sortedLines(List<UnsafeRow> rows) {
    return rows.stream()
        .map(this::line)
        .sorted(
            Comparator.comparingDouble(it -> it.floating.isEmpty() ? 0 : it.floating.getFirst()));
  }

  private Line line(UnsafeRow row) {
    List<String> exact = new ArrayList<>();
    List<Double> floating = new ArrayList<>();
    for (int at = 0; at < schema.size(); at++) {
      DataType type = schema.apply(at).dataType();
      Object value = row.get(at, type);
      if (rounded && (value instanceof Double || value instanceof Float)) {
        floating.add(((Number) value).doubleValue());
        exact.add("~");
      } else {
        exact.add(text(row, at, type));
      }
    }
    return new Line(String.join("|", exact), floating);
  }

  private static boolean isClose(double a, double b) {
    return (a == b || !Double.isFinite(a) || !Double.isFinite(b))
        ? Double.compare(a, b) == 0
        : Math.abs(a - b) <= ROUNDING * Math.max(1, Math.abs(a));
  }

  private static String text(SpecializedGetters holder, int at, DataType declared) {
    DataType type = declared instanceof UserDefinedType<?> user ? user.sqlType() : declared;
    return switch (holder.isNullAt(at) ? null : holder.get(at, type)) {
      case null -> "NULL";
      case byte[] bytes -> "X'" + HexFormat.of().formatHex(bytes) + "'";
      case UTF8String string ->
          Arrays.equals(string.toString().getBytes(UTF_8), string.getBytes())
              ? "'" + string + "'"
              : "X'" + HexFormat.of().formatHex(string.getBytes()) + "'";
      case ArrayData array -> text(array, ((ArrayType) type).elementType());
      case MapData map ->
          text(map.keyArray(), ((MapType) type).keyType())
              + text(map.valueArray(), ((MapType) type).valueType());
      case InternalRow struct ->
          list(struct.numFields(), i -> text(struct, i, ((StructType) type).apply(i).dataType()));
      case Object value -> value.toString();
    };
  }

  private static String text(ArrayData array, DataType element) {
    return list(array.numElements(), at -> text(array, at, element));
  }

  private static String list(int size, IntFunction<String> item) {
    return IntStream.range(0, size).mapToObj(item).collect(joining(", ", "[", "]"));
  }
}
