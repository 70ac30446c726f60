package dev.kindling.bench.engines;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toMap;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The rows of {@code kindling_stats()}, or how they changed. */
public record Stats(Map<String, Long> values) {
  public static final Stats NONE = new Stats(Map.of());

  static Stats of(Answer answer) {
    return new Stats(
        answer.rows().stream()
            .collect(
                toMap(
                    row -> ((Answer.Text) row.get(0)).value(),
                    row -> ((Answer.Exact) row.get(1)).value().longValueExact())));
  }

  public long get(String name) {
    return values.getOrDefault(name, 0L);
  }

  /** The change from an earlier reading to this one. */
  public Stats since(Stats before) {
    Map<String, Long> change = new HashMap<>();
    values.forEach((name, value) -> change.put(name, value - before.get(name)));
    return new Stats(change);
  }

  public Stats plus(Stats other) {
    Map<String, Long> sum = new HashMap<>(values);
    other.values.forEach((name, value) -> sum.merge(name, value, Long::sum));
    return new Stats(sum);
  }

  /** The tiers that ran rows, the busiest first; {@code declined} if Kindling ran none. */
  public List<String> tiers() {
    List<String> busy =
        Stream.of("fused", "primitives", "spark")
            .filter(tier -> get("rows_" + tier) > 0)
            .sorted(comparingLong(tier -> -get("rows_" + tier)))
            .toList();
    return busy.isEmpty() ? List.of("declined") : busy;
  }
}
