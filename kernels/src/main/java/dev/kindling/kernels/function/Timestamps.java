package dev.kindling.kernels.function;

import static dev.kindling.kernels.data.Lane.LONG;

import dev.kindling.kernels.function.Formula.Result;
import java.util.List;

/** What timestamps need beyond arithmetic on their microseconds. */
public final class Timestamps {
  static final Family FAMILY = new Family();

  /** Microseconds, and a slot with a {@link Zones#key}, to the zone's offset in microseconds. */
  public static final Function ZONE_OFFSET =
      FAMILY.total(
          "zone_offset",
          15,
          lanes -> {
            if (!lanes.equals(List.of(LONG, LONG))) {
              throw new IllegalArgumentException("expected two longs, got " + lanes);
            }
            return LONG;
          },
          (_, a) -> Result.of(a[0].lookUpIn(a[1])));

  private Timestamps() {}
}
