package dev.kindling.bench.race;

import java.util.List;
import java.util.Map;

/** Entrants run in turns. A time counts only if the answers agree and the named tier ran. */
public final class Race {
  private Race() {}

  /** The times of each entrant, in the order given. The first one's answers are the oracle. */
  public static List<Laps> run(List<Entrant> entrants, Pace pace) {
    return run(entrants, pace, new Referee());
  }

  public static List<Laps> run(List<Entrant> entrants, Pace pace, Referee referee) {
    List<Racer> racers = entrants.stream().map(it -> new Racer(it, pace, referee)).toList();
    try {
      racers.forEach(Racer::warmUp);
      for (int round = 0; round < pace.rounds(); round++) {
        // Back and forth, so that no engine always runs in another's wake.
        (round % 2 == 0 ? racers : racers.reversed()).forEach(Racer::turn);
      }
      return racers.stream().map(Racer::finish).toList();
    } finally {
      entrants.forEach(it -> it.engine().use(Map.of()));
    }
  }
}
