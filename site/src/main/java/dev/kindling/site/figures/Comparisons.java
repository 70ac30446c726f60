package dev.kindling.site.figures;

import dev.kindling.site.analysis.Engine;
import dev.kindling.site.analysis.Reading;
import dev.kindling.site.analysis.Workload;
import dev.kindling.site.figures.Figure.Dot;
import dev.kindling.site.figures.Figure.Group;
import dev.kindling.site.figures.Figure.Row;
import dev.kindling.site.figures.Figure.Tone;
import dev.kindling.site.results.Quantity;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The figures of Kindling against other engines, which leave no case out. */
public final class Comparisons {
  /** The heights that neighbouring dots take in turn. */
  private static final double[] OFFSETS = {0, 1, -0.5, 0.5, -1};

  /** So few dots stay on one line. */
  private static final int MOST_LEVEL_DOTS = 10;

  private Comparisons() {}

  /** A row for each workload and engine, with a dot for each case; empty if there are none. */
  public static Optional<Figure> ofCases(List<Workload> workloads, String name) {
    var groups = new ArrayList<Group>();
    var shown = new ArrayList<Reading>();
    for (Engine engine : Engine.values()) {
      var rows = new ArrayList<Row>();
      for (Workload workload : workloads) {
        List<Reading> cases = workload.against(engine);
        shown.addAll(cases);
        if (!cases.isEmpty()) {
          rows.add(dots(workload, cases));
        }
      }
      if (!rows.isEmpty()) {
        groups.add(new Group("Against " + engine.title(), rows));
      }
    }
    if (groups.isEmpty()) {
      return Optional.empty();
    }
    String key =
        "Each dot is one case, on a log scale: right of 1× Kindling is faster, and left of it slower. A hollow dot is within noise, or has too few samples to tell. ";
    return Optional.of(
        new Figure(
            name,
            "Kindling's speed in every case, as a multiple of the other engine's",
            key + Figures.settings(shown),
            Figures.ratioAxis(groups),
            1.0,
            groups));
  }

  /** Takes the cases from the worst to the best. */
  private static Row dots(Workload workload, List<Reading> cases) {
    var dots = new ArrayList<Dot>();
    for (Reading reading : cases) {
      Row own = Figures.ratioRow(reading, workload.nameOf(reading));
      double offset = cases.size() > MOST_LEVEL_DOTS ? OFFSETS[dots.size() % OFFSETS.length] : 0;
      dots.add(new Dot(own.label(), own.value(), offset, own.text(), own.tone()));
    }
    double worst = dots.getFirst().value();
    double best = dots.getLast().value();
    long behind = cases.stream().filter(Reading::isBehind).count();
    String text =
        Quantity.times(worst)
            + (dots.size() == 1 ? "" : " to " + Quantity.times(best))
            + (behind == 0 ? "" : ", slower in " + behind);
    String name = workload.total() == null ? workload.name() : workload.shortName();
    String label = dots.size() == 1 ? workload.name() : name + ", " + dots.size() + " cases";
    return new Row(
        label, worst, worst, best, null, text, behind == 0 ? Tone.STRONG : Tone.LOSS, dots);
  }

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
