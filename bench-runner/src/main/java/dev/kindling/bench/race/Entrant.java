package dev.kindling.bench.race;

import dev.kindling.bench.engines.Engine;
import dev.kindling.bench.engines.Query;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * One variant in a race.
 *
 * @param queries its query for each run, counted from 0
 * @param rehearsal what it warms up on: the same plan, perhaps over a smaller table
 * @param settings what its session has set during its turns
 * @param tiers one of which must run most of its rows; empty if any may
 */
public record Entrant(
    String variant,
    Engine engine,
    IntFunction<Query> queries,
    Query rehearsal,
    Map<String, String> settings,
    List<String> tiers) {

  public static Entrant of(Engine engine, Query query) {
    return of(engine, _ -> query);
  }

  public static Entrant of(Engine engine, IntFunction<Query> queries) {
    return new Entrant(engine.name(), engine, queries, queries.apply(0), Map.of(), List.of());
  }

  public Entrant named(String name) {
    return new Entrant(name, engine, queries, rehearsal, settings, tiers);
  }

  public Entrant rehearsing(Query query) {
    return new Entrant(variant, engine, queries, query, settings, tiers);
  }

  public Entrant with(Map<String, String> session) {
    return new Entrant(variant, engine, queries, rehearsal, session, tiers);
  }

  public Entrant on(String... allowed) {
    return new Entrant(variant, engine, queries, rehearsal, settings, List.of(allowed));
  }

  public Entrant onKernels() {
    return on("fused", "primitives");
  }
}
