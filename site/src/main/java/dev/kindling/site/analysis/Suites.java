package dev.kindling.site.analysis;

import dev.kindling.site.results.Run;
import java.util.Comparator;
import java.util.List;

/** The order and the titles of the suites. One that is not listed comes last, under its name. */
public final class Suites {
  private record Suite(String name, String title) {}

  /** From whole workloads down to the parts of a query. */
  private static final List<Suite> KNOWN =
      List.of(
          new Suite("tpch", "TPC-H"),
          new Suite("tpcds", "TPC-DS"),
          new Suite("shop", "Web shop"),
          new Suite("dashboards", "Dashboards"),
          new Suite("grouping", "Grouping"),
          new Suite("young-server", "New server"),
          new Suite("memory", "Small heaps"),
          new Suite("throughput", "Cached tables"),
          new Suite("cold-start", "First queries"),
          new Suite("literals", "New constants"),
          new Suite("codegen", "Making a class"),
          new Suite("execution-models", "Execution models"));

  private static final List<String> NAMES = KNOWN.stream().map(Suite::name).toList();

  static final Comparator<Run> ORDER =
      Comparator.<Run>comparingInt(
              run -> NAMES.contains(run.suite()) ? NAMES.indexOf(run.suite()) : NAMES.size())
          .thenComparing(Run::suite);

  private Suites() {}

  /** Its suite's title, and its scale if that is a large one. */
  public static String title(Run run) {
    int known = NAMES.indexOf(run.suite());
    int scale = Featured.scale(run);
    return (known < 0 ? run.suite() : KNOWN.get(known).title())
        + (scale > 1 ? " at scale " + scale : "");
  }
}
