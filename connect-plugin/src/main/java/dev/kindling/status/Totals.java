package dev.kindling.status;

import dev.kindling.status.Cluster.Member;
import dev.kindling.warmup.QueryWarmer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;

/** How the stats of several executors become one reading. */
final class Totals {
  /** The stats that tell a present state. All others are counts, which add up and never fall. */
  private static final Map<String, BinaryOperator<Long>> STATES =
      Map.of(
          "warming", Long::sum,
          "shapes", Math::max,
          "primitives_warm", Math::min,
          "vector_bits", Math::min);

  private Totals() {}

  /** Has every name, even with no executor. */
  static Map<String, Long> of(List<Member> members, Map<String, Long> departed) {
    Map<String, Long> known = new HashMap<>(departed);
    for (Member member : members) {
      member
          .stats()
          .forEach((name, value) -> known.merge(name, value, STATES.getOrDefault(name, Long::sum)));
    }
    Map<String, Long> totals = new LinkedHashMap<>();
    Reporter.stats().keySet().forEach(name -> totals.put(name, known.getOrDefault(name, 0L)));
    totals.put("warming_queries", QueryWarmer.queriesLeft());
    totals.put("executors", members.stream().filter(Member::answered).count());
    totals.put(
        "executors_without_kernels",
        members.stream().filter(member -> !member.obstacle().isEmpty()).count());
    totals.put("version", Version.number(Version.text()));
    return totals;
  }

  static void addCounts(Map<String, Long> stats, Map<String, Long> sums) {
    stats.forEach(
        (name, value) -> {
          if (!STATES.containsKey(name)) {
            sums.merge(name, value, Long::sum);
          }
        });
  }
}
