package dev.kindling.kernels.function;

import static dev.kindling.kernels.data.Lane.LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.kernels.Engine;
import dev.kindling.kernels.Kernel;
import dev.kindling.kernels.Tier;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.emit.Emitter;
import dev.kindling.kernels.run.Zones;
import dev.kindling.kernels.shape.Term;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ZonesTest {
  private static final Engine ENGINE = new Engine(Emitter.preferred(), 10);
  private static final long MICROS = 1_000_000;
  private static final long DAY = 86_400;

  @Test
  void everyZoneHasJavasOffsetsAroundEachOfItsChanges() {
    Random random = new Random(5);
    for (String name : new TreeSet<>(ZoneId.getAvailableZoneIds())) {
      ZoneId zone = ZoneId.of(name);
      List<Long> seconds = new ArrayList<>(List.of(0L, -9_000_000_000_000L, 9_000_000_000_000L));
      List<ZoneOffsetTransition> changes = new ArrayList<>(zone.getRules().getTransitions());
      for (int i = 0; i < 8; i++) {
        long later = random.nextLong(i < 4 ? 20_000_000_000L : 9_000_000_000_000L);
        changes.add(zone.getRules().nextTransition(Instant.ofEpochSecond(later)));
      }
      changes.removeIf(Objects::isNull);
      for (ZoneOffsetTransition change : changes) {
        int before = change.getOffsetBefore().getTotalSeconds();
        for (int shift : new int[] {0, before, change.getOffsetAfter().getTotalSeconds()}) {
          seconds.add(change.toEpochSecond() + shift - 1);
          seconds.add(change.toEpochSecond() + shift);
        }
      }
      Tier tier = random.nextBoolean() ? Tier.FUSED : Tier.PRIMITIVES;
      check(zone, Zones.At.INSTANT, tier, seconds, s -> offsetAt(zone, s));
      // A block that spans few changes takes another way.
      List<Long> sorted = seconds.stream().sorted().toList();
      int start = random.nextInt(sorted.size());
      List<Long> near = sorted.subList(start, Math.min(sorted.size(), start + 50));
      check(zone, Zones.At.INSTANT, tier, near, s -> offsetAt(zone, s));
      check(zone, Zones.At.LOCAL, tier, near, s -> s - local(s).atZone(zone).toEpochSecond());
      check(zone, Zones.At.LOCAL, tier, seconds, s -> s - local(s).atZone(zone).toEpochSecond());
      check(
          zone,
          Zones.At.START_OF_DAY,
          tier,
          seconds.stream().map(s -> Math.floorDiv(s, DAY) * DAY).toList(),
          s -> s - local(s).toLocalDate().atStartOfDay(zone).toEpochSecond());
    }
  }

  private static void check(
      ZoneId zone, Zones.At at, Tier tier, List<Long> seconds, LongUnaryOperator expected) {
    Term offset =
        Term.apply(Timestamps.ZONE_OFFSET, new Term.Column(LONG, 0), Term.of(Zones.key(zone, at)));
    Kernel kernel = new Kernel(ENGINE, tier, Kernel.shape(offset));
    for (int from = 0; from < seconds.size(); from += Block.ROWS) {
      List<Long> block = seconds.subList(from, Math.min(seconds.size(), from + Block.ROWS));
      assertThat(kernel.run(block.stream().map(s -> new Long[] {s * MICROS}).toList())).isTrue();
      assertThat(IntStream.range(0, block.size()).mapToLong(row -> kernel.output(0, row)).toArray())
          .as("%s at %s", zone, at)
          .isEqualTo(block.stream().mapToLong(s -> expected.applyAsLong(s) * MICROS).toArray());
    }
  }

  private static long offsetAt(ZoneId zone, long second) {
    return zone.getRules().getOffset(Instant.ofEpochSecond(second)).getTotalSeconds();
  }

  private static LocalDateTime local(long second) {
    return LocalDateTime.ofEpochSecond(second, 0, ZoneOffset.UTC);
  }
}
