package dev.kindling.bench.engines;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A query's rows, in a form that compares across engines.
 *
 * @param columns their names; empty if the engine gave none
 */
public record Answer(List<String> columns, List<List<Cell>> rows) {
  /** Some million additions in another order, each off by a part in 10^16. */
  private static final double ROUNDING = 1e-9;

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

  public record Text(String value) implements Cell {}

  /**
   * How two answers to a query differ, if they do. The columns that it sorts by must come in the
   * same order. Rows that tie may come in any, and a limit may keep any of them.
   */
  public Optional<String> differenceFrom(Answer other, String sql) {
    if (rows.equals(other.rows)) {
      return Optional.empty();
    }
    if (rows.size() != other.rows.size()) {
      return Optional.of(rows.size() + " rows against " + other.rows.size());
    }
    Leeway leeway = Leeway.of(sql, columns.isEmpty() ? other.columns : columns);
    List<List<Cell>> keys = keys(leeway);
    int sure = rows.size();
    if (sure == leeway.limit()) {
      sure = keys.indexOf(keys.getLast());
    }
    List<List<Cell>> ours = rows.stream().limit(sure).sorted(Answer::order).toList();
    List<List<Cell>> theirs = other.rows.stream().limit(sure).sorted(Answer::order).toList();
    return firstDifference(ours, theirs, leeway)
        .or(() -> firstDifference(keys, other.keys(leeway), leeway).map("sort keys "::concat));
  }

  private List<List<Cell>> keys(Leeway leeway) {
    return rows.stream().map(row -> leeway.sortedBy().stream().map(row::get).toList()).toList();
  }

  private static Optional<String> firstDifference(
      List<List<Cell>> ours, List<List<Cell>> theirs, Leeway leeway) {
    return IntStream.range(0, ours.size())
        .filter(row -> !agree(ours.get(row), theirs.get(row), leeway))
        .mapToObj(row -> ours.get(row) + " against " + theirs.get(row))
        .findFirst();
  }

  private static boolean agree(List<Cell> ours, List<Cell> theirs, Leeway leeway) {
    return ours.size() == theirs.size()
        && IntStream.range(0, ours.size())
            .allMatch(at -> agree(ours.get(at), theirs.get(at), leeway));
  }

  private static boolean agree(Cell a, Cell b, Leeway leeway) {
    return a.equals(b)
        || roundsTo(a, b)
        || roundsTo(b, a)
        || (leeway.sumsFloats() && isClose(a, b));
  }

  private static boolean isClose(Cell a, Cell b) {
    return a instanceof Floating(double x)
        && b instanceof Floating(double y)
        && Math.abs(x - y) <= ROUNDING * Math.min(Math.abs(x), Math.abs(y));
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
