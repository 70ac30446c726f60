package dev.kindling.bench.engines;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A query's rows, in a form that compares across engines. */
public record Answer(List<List<Cell>> rows) {
  /** A value, without the type that one engine gives it. A date is its day since 1970. */
  public sealed interface Cell {
    static Cell of(@Nullable Object value) {
      return switch (value) {
        case null -> new Null();
        case Double floating -> new Floating(floating);
        case Number exact -> new Exact(new BigDecimal(exact.toString()).stripTrailingZeros());
        case LocalDate date -> of(date.toEpochDay());
        default -> new Text(value.toString());
      };
    }
  }

  record Null() implements Cell {}

  record Exact(BigDecimal value) implements Cell {}

  record Floating(double value) implements Cell {}

  record Text(String value) implements Cell {}

  /** How the two differ, if they do. The order of rows does not count: sorts leave ties. */
  public Optional<String> differenceFrom(Answer other) {
    if (rows.equals(other.rows)) {
      return Optional.empty();
    }
    if (rows.size() != other.rows.size()) {
      return Optional.of(rows.size() + " rows against " + other.rows.size());
    }
    List<List<Cell>> ours = rows.stream().sorted(Answer::order).toList();
    List<List<Cell>> theirs = other.rows.stream().sorted(Answer::order).toList();
    return IntStream.range(0, ours.size())
        .filter(row -> !agree(ours.get(row), theirs.get(row)))
        .mapToObj(row -> ours.get(row) + " against " + theirs.get(row))
        .findFirst();
  }

  private static boolean agree(List<Cell> ours, List<Cell> theirs) {
    return ours.size() == theirs.size()
        && IntStream.range(0, ours.size()).allMatch(at -> agree(ours.get(at), theirs.get(at)));
  }

  private static boolean agree(Cell a, Cell b) {
    return a.equals(b) || roundsTo(a, b) || roundsTo(b, a);
  }

  /** DuckDB divides decimals as doubles, where Spark rounds to six places or more. */
  private static boolean roundsTo(Cell a, Cell b) {
    return a instanceof Floating(double floating)
        && b instanceof Exact(BigDecimal exact)
        && Math.abs(floating - exact.doubleValue()) <= 1e-6 + 1e-12 * Math.abs(floating);
  }

  private static int order(List<Cell> a, List<Cell> b) {
    return IntStream.range(0, Math.min(a.size(), b.size()))
        .map(at -> order(a.get(at), b.get(at)))
        .filter(order -> order != 0)
        .findFirst()
        .orElse(0);
  }

  private static int order(Cell a, Cell b) {
    int bySize = Double.compare(size(a), size(b));
    return bySize != 0 ? bySize : a.toString().compareTo(b.toString());
  }

  private static double size(Cell cell) {
    return switch (cell) {
      case Exact exact -> exact.value().doubleValue();
      case Floating floating -> floating.value();
      case Null _, Text _ -> Double.NaN;
    };
  }
}
