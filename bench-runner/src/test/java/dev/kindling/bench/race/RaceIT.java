package dev.kindling.bench.race;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.bench.engines.Fleet;
import dev.kindling.bench.engines.Query;
import dev.kindling.bench.engines.SparkEngine;
import dev.kindling.spark.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The checks before a time counts, on one real server. */
class RaceIT {
  private static final Query SUM = Query.collect("SELECT sum(id + 1) FROM range(100)");
  private static final Map<String, String> OFF = Map.of(Settings.MODE, "off");
  private static final Pace ONCE = Pace.exactly(1, 1);

  private static SparkEngine engine;

  @BeforeAll
  static void start() throws Exception {
    // With no primitives, there is no warm-up to wait for.
    engine = new Fleet(Path.of(".."), 0, _ -> {}).freshWithoutPrimitives(Fleet.KINDLING);
  }

  @AfterAll
  static void stop() {
    engine.close();
  }

  @Test
  void eachEntrantGetsItsSamplesAndTheTierThatRan() {
    Entrant entrant = Entrant.of(engine, SUM);
    Entrant pinned = entrant.with(Map.of(Settings.TIER, "primitives")).onKernels();

    List<Laps> laps = Race.run(List.of(entrant.with(OFF), pinned), Pace.exactly(2, 1));

    assertThat(laps).extracting(Laps::tier).containsExactly("declined", "primitives");
    assertThat(laps).allSatisfy(it -> assertThat(it.millis()).hasSize(2));
  }

  @Test
  void anEntrantOnAnotherTierGetsNoTime() {
    assertThatThrownBy(() -> Race.run(List.of(Entrant.of(engine, SUM).with(OFF).on("fused")), ONCE))
        .hasMessage("kindling should run on fused, but its rows went to: declined");
  }

  @Test
  void anotherAnswerGetsNoTimeEvenIfTheRowsAreDiscarded() {
    String sql = "SELECT current_timezone()";
    for (Query query : List.of(Query.collect(sql), Query.discard(sql))) {
      Entrant usual = Entrant.of(engine, query);
      Entrant abroad = usual.named("abroad").with(Map.of("spark.sql.session.timeZone", "CET"));

      assertThatThrownBy(() -> Race.run(List.of(usual, abroad), ONCE))
          .hasMessageContainingAll("abroad and kindling disagree", "CET", "UTC");
    }
  }

  @Test
  void theOthersRaceOnWhenOneFails() {
    Entrant failing = Entrant.of(engine, Query.collect("SELECT 1 div 0")).named("failing");
    List<String> failed = new ArrayList<>();

    List<Laps> laps =
        Race.runSurvivors(
            List.of(failing, Entrant.of(engine, SUM)),
            Pace.exactly(2, 1),
            new Referee(),
            (entrant, _) -> failed.add(entrant.variant()));

    assertThat(failed).containsExactly("failing");
    assertThat(laps).singleElement().satisfies(it -> assertThat(it.millis()).hasSize(2));
  }

  @Test
  void janinosClassesAreCounted() {
    Query query = Query.collect("SELECT md5(repeat('x', id)) FROM range(2)");
    long before = engine.janinoClasses();
    engine.run(query);
    long after = engine.janinoClasses();
    engine.run(query);

    assertThat(after).isGreaterThan(before).isEqualTo(engine.janinoClasses());
  }
}
