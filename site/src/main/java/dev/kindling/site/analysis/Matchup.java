package dev.kindling.site.analysis;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import dev.kindling.site.results.Measurement;
import dev.kindling.site.results.Run;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One case's time on Kindling as it ships, beside its times on other engines. */
public record Matchup(Reading kindling, Map<Engine, Reading> others) {

  /** Every such case of the run, once. */
  static List<Matchup> of(Run run) {
    Map<Measurement.Case, Map<String, Reading>> cases =
        Reading.of(run).stream()
            .filter(reading -> reading.quantity().isTime())
            .collect(
                groupingBy(
                    reading -> reading.measurement().measuredCase(),
                    LinkedHashMap::new,
                    toMap(Reading::variant, reading -> reading)));
    var matchups = new ArrayList<Matchup>();
    for (Map<String, Reading> variants : cases.values()) {
      var others = new EnumMap<Engine, Reading>(Engine.class);
      for (Engine engine : Engine.values()) {
        Reading other = variants.get(engine.variant());
        if (other != null) {
          others.put(engine, other);
        }
      }
      Reading kindling = variants.get("kindling");
      if (kindling != null && !others.isEmpty()) {
        var matchup = new Matchup(kindling, others);
        if (matchups.stream().noneMatch(matchup::repeats)) {
          matchups.add(matchup);
        }
      }
    }
    return matchups;
  }

  /** Kindling's reading with that engine as its baseline; empty if there is no such ratio. */
  public Optional<Reading> against(Engine engine) {
    return Optional.ofNullable(others.get(engine))
        .map(kindling::against)
        .filter(reading -> reading.ratio() != null);
  }

  /** A measurement has one baseline, so a suite copies two of them to give a second a target. */
  private boolean repeats(Matchup earlier) {
    return kindling.measurement().benchmark().contains("against ")
        && sameSamples(kindling, earlier.kindling)
        && others.entrySet().stream()
            .allMatch(it -> sameSamples(it.getValue(), earlier.others.get(it.getKey())));
  }

  private static boolean sameSamples(Reading one, @Nullable Reading other) {
    return other != null
        && one.measurement().parameters().equals(other.measurement().parameters())
        && one.measurement().samples().equals(other.measurement().samples());
  }
}
