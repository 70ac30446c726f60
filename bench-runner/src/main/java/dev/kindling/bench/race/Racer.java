package dev.kindling.bench.race;

import dev.kindling.bench.engines.Engine;
import dev.kindling.bench.engines.PySpark;
import dev.kindling.bench.engines.Query;
import dev.kindling.bench.engines.SparkEngine;
import dev.kindling.bench.engines.Stats;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** An entrant during a race: its times so far, and where Kindling ran their rows. */
final class Racer {
  private static final Duration SETTLE_AFTER_WARM_UP = Duration.ofMillis(500);
  private static final Duration SETTLE_AFTER_TURN = Duration.ofMillis(150);

  private final Entrant entrant;
  private final Engine engine;
  private final Pace pace;
  private final Referee referee;
  private final List<Double> millis = new ArrayList<>();
  private Stats counted = Stats.NONE;

  Racer(Entrant entrant, Pace pace, Referee referee) {
    this.entrant = entrant;
    this.engine = entrant.engine();
    this.pace = pace;
    this.referee = referee;
  }

  Entrant entrant() {
    return entrant;
  }

  void warmUp() {
    if (pace.warmUps() > 0) {
      engine.use(entrant.settings());
      for (int run = 0; run < pace.warmUps(); run++) {
        referee.time(entrant.variant(), engine, entrant.rehearsal());
      }
      engine.settle(pace.warmUps() > 1 ? SETTLE_AFTER_WARM_UP : SETTLE_AFTER_TURN);
    }
  }

  void turn() {
    engine.use(entrant.settings());
    Stats before = engine.stats();
    Instant end = Instant.now().plus(pace.turn());
    for (int run = 0; run < pace.runs() || Instant.now().isBefore(end); run++) {
      millis.add(referee.time(entrant.variant(), engine, entrant.queries().apply(millis.size())));
    }
    Stats after = engine.stats();
    counted = counted.plus(after.since(before));
    if ((engine instanceof PySpark client ? client.server() : engine)
        instanceof SparkEngine server) {
      if (after.get("warming") > 0) {
        server.awaitWarm();
      }
      server.awaitIdle(SETTLE_AFTER_TURN);
    }
  }

  Laps finish() {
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
