package dev.kindling.bench.race;

import dev.kindling.bench.engines.Engine;
import dev.kindling.bench.engines.Query;
import dev.kindling.bench.engines.SparkEngine;
import dev.kindling.bench.engines.Stats;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Entrants run in turns. A time counts only if the answers agree and the named tier ran. */
public final class Race {
  private static final Duration SETTLE_AFTER_WARM_UP = Duration.ofMillis(500);
  private static final Duration SETTLE_AFTER_TURN = Duration.ofMillis(150);

  private final Entrant entrant;
  private final Engine engine;
  private final Pace pace;
  private final Referee referee;
  private final List<Double> millis = new ArrayList<>();
  private Stats counted = Stats.NONE;

  private Race(Entrant entrant, Pace pace, Referee referee) {
    this.entrant = entrant;
    this.engine = entrant.engine();
    this.pace = pace;
    this.referee = referee;
  }

  /** The times of each entrant, in the order given. The first one's answers are the oracle. */
  public static List<Laps> run(List<Entrant> entrants, Pace pace) {
    return run(entrants, pace, new Referee());
  }

  public static List<Laps> run(List<Entrant> entrants, Pace pace, Referee referee) {
    List<Race> lanes = entrants.stream().map(it -> new Race(it, pace, referee)).toList();
    try {
      lanes.forEach(Race::warmUp);
      for (int round = 0; round < pace.rounds(); round++) {
        // Back and forth, so that no engine always runs in another's wake.
        (round % 2 == 0 ? lanes : lanes.reversed()).forEach(Race::turn);
      }
      return lanes.stream().map(Race::finish).toList();
    } finally {
      entrants.forEach(it -> it.engine().use(Map.of()));
    }
  }

  private void warmUp() {
    if (pace.warmUps() > 0) {
      engine.use(entrant.settings());
      for (int run = 0; run < pace.warmUps(); run++) {
        referee.time(entrant.variant(), engine, entrant.rehearsal());
      }
      engine.settle(SETTLE_AFTER_WARM_UP);
    }
  }

  private void turn() {
    engine.use(entrant.settings());
    Stats before = engine.stats();
    Instant end = Instant.now().plus(pace.turn());
    for (int run = 0; run < pace.runs() || Instant.now().isBefore(end); run++) {
      millis.add(referee.time(entrant.variant(), engine, entrant.queries().apply(millis.size())));
    }
    Stats after = engine.stats();
    counted = counted.plus(after.since(before));
    if (engine instanceof SparkEngine server) {
      if (after.get("warming") > 0) {
        server.awaitWarm();
      }
      server.awaitIdle(SETTLE_AFTER_TURN);
    }
  }

  private Laps finish() {
    String tiers = String.join("+", counted.tiers());
    if (!entrant.tiers().isEmpty() && !entrant.tiers().contains(counted.tiers().getFirst())) {
      throw new IllegalStateException(
          "%s should run on %s, but its rows went to: %s"
              .formatted(entrant.variant(), String.join(" or ", entrant.tiers()), tiers));
    }
    Query query = entrant.queries().apply(0);
    if (query.discarded()) {
      engine.use(entrant.settings());
      referee.checkDiscarded(entrant.variant(), engine, query);
    }
    return new Laps(
        entrant.variant(), List.copyOf(millis), counted.values().isEmpty() ? null : tiers);
  }
}
