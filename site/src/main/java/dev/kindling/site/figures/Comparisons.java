package dev.kindling.site.figures;

import dev.kindling.site.analysis.Engine;
import dev.kindling.site.analysis.Reading;
import dev.kindling.site.analysis.Workload;
import dev.kindling.site.figures.Figure.Group;
import dev.kindling.site.figures.Figure.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The figures of Kindling against other engines, which leave no case out. */
public final class Comparisons {
  private Comparisons() {}

  /** The totals against stock Spark and against Comet; empty if there are none. */
  public static Optional<Figure> ofTotals(List<Workload> workloads, String name) {
    var groups = new ArrayList<Group>();
    var shown = new ArrayList<Reading>();
    for (Engine engine : List.of(Engine.STOCK, Engine.COMET)) {
      var rows = new ArrayList<Row>();
      for (Workload workload : workloads) {
        Optional.ofNullable(workload.total())
            .flatMap(total -> total.against(engine))
            .ifPresent(
                reading -> {
                  shown.add(reading);
                  rows.add(Figures.ratioRow(reading, workload.name()));
                });
      }
      if (!rows.isEmpty()) {
        groups.add(new Group("Against " + engine.title(), rows));
      }
    }
    return groups.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Figures.ratios(
                name, "Kindling's speed on whole workloads", Figures.settings(shown), groups));
  }
}
