package dev.kindling.bench.race;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Entrants run in turns. A time counts only if the answers agree and the named tier ran. */
public final class Race {
  private Race() {}

  /** The times of each entrant, in the order given. The first one's answers are the oracle. */
  public static List<Laps> run(List<Entrant> entrants, Pace pace) {
    return run(entrants, pace, new Referee());
  }

  public static List<Laps> run(List<Entrant> entrants, Pace pace, Referee referee) {
    return runSurvivors(
        entrants,
        pace,
        referee,
        (_, error) -> {
          throw error;
        });
  }

  /** The same, but an entrant that fails is reported and left out, and the others race on. */
  public static List<Laps> runSurvivors(
      List<Entrant> entrants,
      Pace pace,
      Referee referee,
      BiConsumer<Entrant, RuntimeException> onFailure) {
    List<Racer> racers =
        new ArrayList<>(entrants.stream().map(it -> new Racer(it, pace, referee)).toList());
    List<Laps> laps = new ArrayList<>();
    try {
      step(racers, Racer::warmUp, onFailure);
      for (int round = 0; round < pace.rounds(); round++) {
        // Back and forth, so that no engine always runs in another's wake.
        step(round % 2 == 0 ? racers : racers.reversed(), Racer::turn, onFailure);
      }
      step(racers, racer -> laps.add(racer.finish()), onFailure);
      return laps;
    } finally {
      entrants.forEach(Race::restoreSettings);
    }
  }

  private static void step(
      List<Racer> racers, Consumer<Racer> step, BiConsumer<Entrant, RuntimeException> onFailure) {
    for (Racer racer : List.copyOf(racers)) {
      try {
        step.accept(racer);
      } catch (RuntimeException e) {
        racers.remove(racer);
        onFailure.accept(racer.entrant(), e);
      }
    }
  }

  private static void restoreSettings(Entrant entrant) {
    try {
      entrant.engine().use(Map.of());
    } catch (RuntimeException _) {
      // Its server has died, which has been reported, and the next case gets another.
    }
  }
}
