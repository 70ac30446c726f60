package dev.kindling.bench.suites;

import dev.kindling.bench.engines.Fleet;
import dev.kindling.bench.results.Measurement;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sets the baselines and targets of one case's variants. */
final class Compare {
  /** "No slower", allowing for noise. */
  static final double NO_SLOWER = 0.95;

  /** The share of its speed that Kindling must keep with vectors half as wide. */
  static final double WITH_AVX2 = 0.5;

  private Compare() {}

  /**
   * Each against stock, if it has a time, with a target for Kindling; but AVX2 against Kindling.
   */
  static List<Measurement> toStock(List<Measurement> variants, @Nullable Double target) {
    List<String> names = variants.stream().map(Measurement::variant).toList();
    return variants.stream()
        .map(
            it -> {
              if (it.variant().equals(Fleet.AVX2) && names.contains(Fleet.KINDLING)) {
                return it.against(Fleet.KINDLING).atLeast(WITH_AVX2);
              }
              if (it.variant().equals(Fleet.STOCK) || !names.contains(Fleet.STOCK)) {
                return it;
              }
              return it.against(Fleet.STOCK)
                  .atLeast(it.variant().equals(Fleet.KINDLING) ? target : null);
            })
        .toList();
  }

  /** Each against the first, with a target for the variant {@code kindling}. */
  static List<Measurement> toFirst(Stream<Measurement> variants, @Nullable Double target) {
    return toFirst(variants, Fleet.KINDLING, target);
  }

  static List<Measurement> toFirst(
      Stream<Measurement> variants, String targeted, @Nullable Double target) {
    List<Measurement> all = variants.toList();
    Measurement baseline = all.getFirst();
    Stream<Measurement> others =
        all.stream()
            .skip(1)
            .map(it -> it.against(baseline.variant()))
            .map(it -> it.variant().equals(targeted) ? it.atLeast(target) : it);
    return Stream.concat(Stream.of(baseline), others).toList();
  }
}
