package dev.kindling.bench.suites;

import dev.kindling.bench.engines.Engine;
import dev.kindling.bench.engines.Fleet;
import dev.kindling.bench.results.Machine;
import dev.kindling.bench.results.Measurement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The engines of {@code throughput} and {@code tpch}, and what each is compared with. */
final class Lineup {
  /** The share of its speed that Kindling must keep with vectors half as wide. */
  private static final double WITH_AVX2 = 0.5;

  private Lineup() {}

  /** Stock Spark, Kindling, Kindling held to AVX2 where that differs, and any peers asked for. */
  static List<Engine> of(Bench bench, boolean peersMayRun) throws Exception {
    Fleet fleet = bench.fleet();
    List<Engine> engines = new ArrayList<>(List.of(fleet.stock(), fleet.kindling()));
    if (Machine.preferredVectorBits() > 256
        && Set.of("amd64", "x86_64").contains(System.getProperty("os.arch"))) {
      engines.add(fleet.server(Fleet.AVX2, server -> server.jvmFlags("-XX:UseAVX=2")));
    }
    if (peersMayRun && bench.options().peers()) {
      engines.addAll(List.of(fleet.comet(), fleet.duckDb()));
    }
    return engines;
  }

  /** Each against stock, with a target for Kindling; but AVX2 against Kindling. */
  static List<Measurement> compare(Stream<Measurement> variants, @Nullable Double target) {
    return Compare.toFirst(variants, target).stream()
        .map(
            it ->
                it.variant().equals(Fleet.AVX2)
                    ? it.against(Fleet.KINDLING).atLeast(WITH_AVX2)
                    : it)
        .toList();
  }
}
