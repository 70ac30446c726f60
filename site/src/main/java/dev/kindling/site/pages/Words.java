package dev.kindling.site.pages;

import dev.kindling.site.analysis.Engine;
import dev.kindling.site.analysis.Estimate;
import dev.kindling.site.analysis.Reading;
import dev.kindling.site.analysis.Verdict;
import dev.kindling.site.results.Quantity;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.stream.Stream;

/** The phrases that several pages make of readings. */
final class Words {
  private Words() {}

  /** Its case and its variant, for use away from its run. */
  static String name(Reading reading) {
    return reading.fullLabel() + " (" + reading.variant() + ")";
  }

  /** Its case within its run, and its variant unless that is Kindling as it ships. */
  static String subject(Reading reading) {
    return reading.label()
        + (reading.variant().equals("kindling") ? "" : " (" + reading.variant() + ")");
  }

  /** What follows a ratio, such as " Comet"; empty if the reading is not judged by one. */
  static String baseline(Reading reading) {
    String baseline = reading.measurement().baseline();
    if (baseline == null || reading.ratio() == null || reading.measurement().limit() != null) {
      return "";
    }
    return " "
        + Stream.of(Engine.values())
            .filter(engine -> engine.variant().equals(baseline))
            .map(Engine::title)
            .findFirst()
            .orElse("\"" + baseline + "\"");
  }

  static String median(Reading reading) {
    return reading.quantity().format(reading.value().median());
  }

  /** Empty if the reading has no ratio. */
  static String ratio(Reading reading) {
    Estimate ratio = reading.ratio();
    return ratio == null ? "" : Quantity.times(ratio.median());
  }

  static String noise(Estimate estimate, DoubleFunction<String> format) {
    if (!estimate.judged()) {
      return "few samples";
    }
    String range = format.apply(estimate.low()) + " to " + format.apply(estimate.high());
    // A unit that both ends share is written once.
    return range.replaceFirst("( \\S+)( to \\S+\\1)$", "$2");
  }

  /** Such as "faster than stock"; empty if the reading has no baseline. */
  static String standing(Reading reading) {
    Verdict verdict = reading.verdict();
    if (verdict == null) {
      return "";
    }
    String link =
        switch (verdict) {
          case BETTER, WORSE -> " than ";
          case NOISE -> " of ";
          case UNKNOWN -> ", against ";
        };
    return verdict.words(reading.quantity()) + link + reading.measurement().baseline();
  }

  /** What a reading came to, in the terms of its goal. */
  static String outcome(Reading reading) {
    return reading.measurement().limit() != null || reading.ratio() == null
        ? median(reading)
        : ratio(reading);
  }

  /** Such as "a, b and c". */
  static String list(List<String> items) {
    String allButLast = String.join(", ", items.subList(0, items.size() - 1));
    return (allButLast.isEmpty() ? "" : allButLast + " and ") + items.getLast();
  }

  static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  /** Such as "3 of 4 targets met"; empty if there are none. */
  static String goals(List<Reading> readings) {
    List<Reading> goals = readings.stream().filter(Reading::hasGoal).toList();
    long met = goals.stream().filter(reading -> !reading.missesGoal()).count();
    return goals.isEmpty() ? "" : met + " of " + count(goals.size(), "target") + " met";
  }
}
