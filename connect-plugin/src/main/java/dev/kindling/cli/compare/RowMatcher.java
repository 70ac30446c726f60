package dev.kindling.cli.compare;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Finds the first difference between two lists of rows that a query's clauses do not allow. */
record RowMatcher(ResultOrder order, Tolerance tolerance) {
  private static final int LONGEST_ROW = 200;

  /** Rows that tie in the {@code ORDER BY} may come in any order, but must all be there. */
  Optional<String> difference(List<List<?>> off, List<List<?>> on) {
    if (off.size() != on.size()) {
      return Optional.of(counts(off.size(), on.size()));
    }
    return unmatched(off, on).or(() -> misplaced(off, on));
  }

  /** The same, but for the rows that tie with one at which a limit or an offset has cut. */
  Optional<String> differenceInsideCuts(List<List<?>> off, List<List<?>> on) {
    if (off.size() != on.size() || off.isEmpty()) {
      return difference(off, on);
    }
    int start = 0;
    int end = off.size();
    while (order.hasOffset() && start < end && tie(off.getFirst(), off.get(start))) {
      start++;
    }
    while (off.size() == order.limit() && start < end && tie(off.getLast(), off.get(end - 1))) {
      end--;
    }
    return unmatched(off.subList(start, end), on.subList(start, end)).or(() -> misplaced(off, on));
  }

  /** The first of Kindling's rows that is not among those that the query has without its cuts. */
  Optional<String> stranger(List<List<?>> uncut, List<List<?>> on) {
    return leftOver(on, uncut)
        .map(row -> "only with Kindling on, even without the LIMIT: " + text(row));
  }

  static String counts(long off, long on) {
    return String.format(Locale.ROOT, "%,d rows with Kindling off, and %,d with it on", off, on);
  }

  private Optional<String> misplaced(List<List<?>> off, List<List<?>> on) {
    return IntStream.range(0, off.size())
        .filter(at -> !tie(off.get(at), on.get(at)))
        .mapToObj(
            at ->
                "row %d is %s with Kindling off, and %s with it on"
                    .formatted(at + 1, text(off.get(at)), text(on.get(at))))
        .findFirst();
  }

  private boolean tie(List<?> a, List<?> b) {
    return order.sortedBy().stream().allMatch(key -> tolerance.matches(a.get(key), b.get(key)));
  }

  private Optional<String> unmatched(List<List<?>> off, List<List<?>> on) {
    return leftOver(on, off)
        .map(
            extra ->
                "only with Kindling on: "
                    + text(extra)
                    + leftOver(off, on)
                        .map(lost -> "; only with it off: " + text(lost))
                        .orElse(""));
  }

  /** A row that has no partner, once each before it has taken one of the candidates. */
  private Optional<List<?>> leftOver(List<List<?>> rows, List<List<?>> candidates) {
    Map<Object, Deque<List<?>>> unpaired = new HashMap<>();
    for (List<?> row : byFloatingValues(candidates)) {
      unpaired.computeIfAbsent(exactPart(row), _ -> new ArrayDeque<>(1)).add(row);
    }
    for (List<?> row : byFloatingValues(rows)) {
      if (!takePartner(row, unpaired.getOrDefault(exactPart(row), new ArrayDeque<>(0)))) {
        return Optional.of(row);
      }
    }
    return Optional.empty();
  }

  private boolean takePartner(List<?> row, Deque<List<?>> candidates) {
    for (var each = candidates.iterator(); each.hasNext(); ) {
      if (tolerance.matches(row, each.next())) {
        each.remove();
        return true;
      }
    }
    return false;
  }

  /** In this order, a row's partner is nearly always the first candidate. */
  private List<List<?>> byFloatingValues(List<List<?>> rows) {
    if (tolerance.isExact()) {
      return rows;
    }
    return rows.stream()
        .map(row -> Map.<Double, List<?>>entry(floatingTotal(row), row))
        .sorted(Map.Entry.comparingByKey())
        .<List<?>>map(Map.Entry::getValue)
        .toList();
  }

  private static double floatingTotal(@Nullable Object value) {
    return switch (value) {
      case Double real -> Double.isFinite(real) ? real : 0;
      case Float real -> Float.isFinite(real) ? real : 0;
      case List<?> items -> items.stream().mapToDouble(RowMatcher::floatingTotal).sum();
      case null, default -> 0;
    };
  }

  private List<?> exactPart(List<?> values) {
    if (tolerance.isExact()) {
      return values;
    }
    List<@Nullable Object> exact = new ArrayList<>();
    for (Object value : values) {
      exact.add(
          switch (value) {
            case Double _, Float _ -> "a floating value";
            case List<?> items -> exactPart(items);
            case null, default -> value;
          });
    }
    return exact;
  }

  private static String text(List<?> row) {
    return StringUtils.abbreviate(row.toString(), LONGEST_ROW);
  }
}
