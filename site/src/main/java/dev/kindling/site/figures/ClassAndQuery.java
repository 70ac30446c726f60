package dev.kindling.site.figures;

import dev.kindling.site.analysis.Reading;
import dev.kindling.site.results.Quantity;
import dev.kindling.site.results.Run;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Making a class beside running a query: the one figure that draws on two suites. */
public final class ClassAndQuery {
  public static final List<String> SUITES = List.of("codegen", "cold-start");

  private static final String ENTRIES = "16";
  private static final String MAKING = "make a class";
  private static final List<String> RUNNING = List.of("first run", "second run", "steady state");

  private ClassAndQuery() {}

  /** Empty unless the runs have both halves. */
  public static Optional<Figure> of(List<Run> featured) {
    List<Reading> making =
        times(
            featured,
            "codegen",
            r ->
                r.measurement().benchmark().equals(MAKING)
                    && ENTRIES.equals(r.measurement().parameters().get("entries")));
    List<Reading> running =
        times(featured, "cold-start", r -> RUNNING.contains(r.measurement().benchmark()));
    if (making.isEmpty() || running.isEmpty()) {
      return Optional.empty();
    }
    List<Reading> both = Stream.concat(making.stream(), running.stream()).toList();
    // Linear on purpose: that the class is a sliver of the query is what the figure is for.
    return Optional.of(
        Figures.values(
            "class-and-query",
            "Making a class and running a query, on one scale",
            Quantity.TIME,
            false,
            both));
  }

  private static List<Reading> times(List<Run> runs, String suite, Predicate<Reading> wanted) {
    return runs.stream()
        .filter(run -> run.suite().equals(suite))
        .flatMap(run -> Reading.of(run).stream())
        .filter(wanted.and(reading -> reading.quantity() == Quantity.TIME))
        .toList();
  }
}
