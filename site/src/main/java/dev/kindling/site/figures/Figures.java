package dev.kindling.site.figures;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.kindling.site.analysis.Estimate;
import dev.kindling.site.analysis.Reading;
import dev.kindling.site.analysis.Verdict;
import dev.kindling.site.figures.Figure.Group;
import dev.kindling.site.figures.Figure.Row;
import dev.kindling.site.figures.Figure.Tone;
import dev.kindling.site.results.Quantity;
import dev.kindling.site.results.Run;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.DoubleStream;

/** Makes figures of readings, whatever their number and their range. */
public final class Figures {
  /** Past this spread the shortest bar is a few pixels on a phone, and a log scale takes over. */
  private static final double WIDEST_LINEAR = 50;

  /** Past this many ratios, those of peers get a figure and a scale of their own. */
  private static final int MOST_MIXED_ROWS = 30;

  private Figures() {}

  /** A run's ratios, then its values: one figure for each quantity. */
  public static List<Figure> of(Run run, String name) {
    List<Reading> readings = Reading.of(run);
    var figures = new ArrayList<Figure>();
    List<Reading> compared = readings.stream().filter(r -> r.ratio() != null).toList();
    List<Reading> own = compared.stream().filter(Reading::isKindling).toList();
    if (compared.size() > MOST_MIXED_ROWS && !own.isEmpty() && own.size() < compared.size()) {
      List<Reading> others = compared.stream().filter(r -> !r.isKindling()).toList();
      figures.add(ratiosOf(own, name + "-ratios", "Kindling, times better than the baseline"));
      figures.add(ratiosOf(others, name + "-others", "the others, times better than the baseline"));
    } else if (!compared.isEmpty()) {
      figures.add(ratiosOf(compared, name + "-ratios", "times better than the baseline"));
    }
    for (Quantity quantity : Quantity.values()) {
      List<Reading> alike = readings.stream().filter(r -> r.quantity() == quantity).toList();
      if (!alike.isEmpty()) {
        String title = quantity.title().toLowerCase(Locale.ROOT);
        DoubleSummaryStatistics medians =
            alike.stream().mapToDouble(r -> r.value().median()).summaryStatistics();
        boolean log = medians.getMin() > 0 && medians.getMax() > WIDEST_LINEAR * medians.getMin();
        figures.add(
            values(
                name + "-" + title.replace(' ', '-'),
                run.suite() + ": " + title,
                quantity,
                log,
                alike));
      }
    }
    return figures;
  }

  /** Grouped by variant or by case, whichever needs fewer headings. */
  private static Figure ratiosOf(List<Reading> readings, String name, String title) {
    Run run = readings.getFirst().run();
    Function<Reading, String> against = r -> "against " + r.measurement().baseline();
    List<Group> byVariant =
        groups(readings, r -> r.variant() + " " + against.apply(r), r -> ratioRow(r, r.label()));
    List<Group> byCase =
        groups(readings, r -> r.label() + ", " + against.apply(r), r -> ratioRow(r, r.variant()));
    return ratios(
        name,
        run.suite() + ": " + title,
        Reading.omittedFromLabels(readings) + settings(readings),
        byCase.size() < byVariant.size() ? byCase : byVariant);
  }

  /** Bars from 1 on a log scale, where half the speed is as long as twice the speed. */
  public static Figure ratios(String name, String title, String context, List<Group> groups) {
    boolean targets =
        groups.stream().flatMap(g -> g.rows().stream()).anyMatch(r -> r.target() != null);
    String key =
        "Ratios of medians on a log scale: right of 1× is better, left is worse. Lines span the noise"
            + (targets ? ", and a diamond marks the target. " : ". ");
    return new Figure(name, title, key + context, ratioAxis(groups), 1.0, groups);
  }

  static Axis ratioAxis(List<Group> groups) {
    DoubleSummaryStatistics range = extent(groups).summaryStatistics();
    return Axis.ratios(range.getMin(), range.getMax(), Quantity::times);
  }

  /** The medians of readings of one quantity, each under its case. */
  static Figure values(
      String name, String title, Quantity quantity, boolean log, List<Reading> readings) {
    List<Group> groups = groups(readings, Reading::fullLabel, Figures::valueRow);
    DoubleSummaryStatistics range = extent(groups).filter(v -> v > 0).summaryStatistics();
    // At least 5, so that the ticks of a count are whole numbers.
    double most = Math.max(range.getMax(), quantity.isCount() ? 5 : 0);
    // Ticks that say "ns/row" would run into each other on a phone.
    Quantity ticks = quantity.isTime() ? Quantity.TIME : quantity;
    Axis axis =
        log ? Axis.log(range.getMin(), most, ticks::format) : Axis.linear(most, ticks::format);
    String key =
        "Medians%s; less is better. Lines span the noise. ".formatted(log ? " on a log scale" : "");
    return new Figure(
        name, title, key + settings(readings), axis, log ? null : Double.valueOf(0), groups);
  }

  /** Where the readings were taken, as the end of a caption. It says so if they mix runs. */
  public static String settings(List<Reading> readings) {
    Map<String, Run> runs = new LinkedHashMap<>();
    readings.forEach(reading -> runs.put(reading.run().id(), reading.run()));
    if (runs.size() == 1) {
      return readings.getFirst().run().setting() + ".";
    }
    return runs.values().stream()
        .collect(
            groupingBy(
                run -> run.machine().label(),
                LinkedHashMap::new,
                mapping(run -> run.suite() + " at " + run.revision(), joining(", "))))
        .entrySet()
        .stream()
        .map(machine -> machine.getValue() + " on " + machine.getKey())
        .collect(joining("; ", "The rows are from " + runs.size() + " separate runs: ", "."));
  }

  /** The row of a reading that has a ratio. */
  public static Row ratioRow(Reading reading, String label) {
    Estimate ratio = requireNonNull(reading.ratio());
    Verdict verdict = requireNonNull(reading.verdict());
    String times = Quantity.times(ratio.median());
    Tone tone =
        switch (verdict) {
          case BETTER -> reading.isKindling() ? Tone.STRONG : Tone.PLAIN;
          case WORSE -> reading.isKindling() ? Tone.LOSS : Tone.PLAIN;
          case NOISE, UNKNOWN -> Tone.UNSURE;
        };
    String text =
        verdict == Verdict.BETTER ? times : times + ", " + verdict.words(reading.quantity());
    return new Row(
        label,
        ratio.median(),
        ratio.low(),
        ratio.high(),
        reading.measurement().target(),
        text,
        tone);
  }

  private static Row valueRow(Reading reading) {
    Estimate value = reading.value();
    String text = reading.quantity().format(value.median());
    Tone tone = reading.isKindling() ? Tone.STRONG : Tone.PLAIN;
    if (reading.isKindling() && reading.verdict() == Verdict.WORSE) {
      tone = Tone.LOSS;
      text += ", " + Verdict.WORSE.words(reading.quantity());
    }
    return new Row(reading.variant(), value.median(), value.low(), value.high(), null, text, tone);
  }

  /** Rows under their headings, both in the order of first appearance. */
  public static List<Group> groups(
      List<Reading> readings, Function<Reading, String> heading, Function<Reading, Row> row) {
    return readings.stream()
        .collect(groupingBy(heading, LinkedHashMap::new, mapping(row, toList())))
        .entrySet()
        .stream()
        .map(entry -> new Group(entry.getKey(), entry.getValue()))
        .toList();
  }

  private static DoubleStream extent(List<Group> groups) {
    return groups.stream()
        .flatMap(group -> group.rows().stream())
        .flatMapToDouble(
            row ->
                DoubleStream.of(
                    row.low(), row.high(), row.target() == null ? row.value() : row.target()));
  }
}
