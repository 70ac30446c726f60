package dev.kindling.bench.engines;

import java.util.List;

/**
 * A row of {@code kindling_queries()}: how many of a query's operators were Kindling's.
 *
 * @param reasons why the others stayed in Spark, joined
 */
public record Operators(long all, long kindlings, String reasons) {
  static final Query RECENT =
      Query.collect(
          "SELECT operators, operators_kindling, array_join(reasons, '; ')"
              + " FROM kindling_queries()");

  static Operators of(List<Answer.Cell> row) {
    return new Operators(
        number(row.get(0)),
        number(row.get(1)),
        row.get(2) instanceof Answer.Text(String reasons) ? reasons : "");
  }

  /** The totals of two queries. */
  public Operators plus(Operators other) {
    return new Operators(all + other.all, kindlings + other.kindlings, "");
  }

  public double percentInSpark() {
    return all == 0 ? 0 : 100.0 * (all - kindlings) / all;
  }

  private static long number(Answer.Cell cell) {
    return ((Answer.Exact) cell).value().longValueExact();
  }
}
