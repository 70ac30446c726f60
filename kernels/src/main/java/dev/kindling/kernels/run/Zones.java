package dev.kindling.kernels.run;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.toUnmodifiableMap;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A time zone's offsets as step functions, named by a number that a slot can hold. */
public final class Zones {
  /** What the microseconds are that an offset is asked for. */
  public enum At {
    INSTANT,
    /** A local time. In a gap or an overlap it has the offset before, as with {@code atZone}. */
    LOCAL,
    /** A local midnight. In a gap it stands for the gap's end, as with {@code atStartOfDay}. */
    START_OF_DAY
  }

  private record Table(String zone, At at) {}

  private static final long DAY = DAYS.toSeconds(1);

  /** Four hundred years, after which dates and weekdays repeat, and so a zone's yearly rules. */
  private static final long CYCLE = 146_097 * DAY;

  private static final Map<Long, Table> TABLES =
      ZoneId.getAvailableZoneIds().stream()
          .flatMap(zone -> Stream.of(At.values()).map(at -> new Table(zone, at)))
          .collect(toUnmodifiableMap(Zones::key, table -> table));

  private static final LoadingCache<Table, Steps> BUILT =
      Caffeine.newBuilder().maximumSize(192).executor(Runnable::run).build(Zones::build);

  private static final Steps ZERO = new Steps(new long[] {0}, new long[] {0, 0}, 1, 1);

  private Zones() {}

  /** The same in every JVM, and never 0. The zone is a region of the time-zone database. */
  public static long key(ZoneId zone, At at) {
    return key(new Table(zone.getId(), at));
  }

  /** The function with this key. Warming binds every slot to 0, which gives 0 everywhere. */
  static Loops named(long key) {
    if (key == 0) {
      return ZERO;
    }
    Table table = TABLES.get(key);
    if (table == null) {
      throw new IllegalArgumentException("this JVM does not know the query's time zone");
    }
    return BUILT.get(table);
  }

  private static long key(Table table) {
    return (table.zone + table.at).chars().asLongStream().reduce(1, (h, c) -> h * 1_000_003 + c);
  }

  private static Steps build(Table table) {
    ZoneRules rules = ZoneId.of(table.zone).getRules();
    List<ZoneOffsetTransition> listed = rules.getTransitions();
    if (listed.isEmpty()) {
      long offset = micros(rules.getOffset(Instant.EPOCH).getTotalSeconds());
      return new Steps(new long[] {0}, new long[] {offset, offset}, 1, 1);
    }
    // From two years after the last listed change, only the yearly rules hold.
    long end = listed.getLast().toEpochSecond() + 2 * 366 * DAY + CYCLE;
    LongStream.Builder starts = LongStream.builder();
    LongStream.Builder offsets = LongStream.builder();
    offsets.add(listed.getFirst().getOffsetBefore().getTotalSeconds());
    for (ZoneOffsetTransition change = listed.getFirst();
        change != null && change.toEpochSecond() < end + DAY;
        change = rules.nextTransition(change.getInstant())) {
      long second = change.toEpochSecond();
      int before = change.getOffsetBefore().getTotalSeconds();
      int after = change.getOffsetAfter().getTotalSeconds();
      long midnight = Math.ceilDiv(second + before, DAY) * DAY;
      if (table.at == At.START_OF_DAY && midnight < second + after) {
        starts.add(midnight);
        offsets.add(midnight - second);
      }
      starts.add(table.at == At.INSTANT ? second : second + Math.max(before, after));
      offsets.add(after);
    }
    return new Steps(
        starts.build().map(Zones::micros).toArray(),
        offsets.build().map(Zones::micros).toArray(),
        micros(end),
        micros(CYCLE));
  }

  private static long micros(long seconds) {
    return SECONDS.toMicros(seconds);
  }
}
