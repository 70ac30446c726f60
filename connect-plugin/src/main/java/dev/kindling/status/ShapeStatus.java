package dev.kindling.status;

import dev.kindling.kernels.CachedShape;
import dev.kindling.kernels.Tier;
import java.util.Collections;
import java.util.List;

/**
 * A cached shape, on one executor or on all that have it.
 *
 * @param tier the best that is warm on any of them
 * @param warmUpMillis the longest that one of them took
 */
public record ShapeStatus(
    String hash, String shape, Tier tier, long hits, long rows, long warmUpMillis, long executors) {

  static ShapeStatus of(CachedShape cached) {
    return new ShapeStatus(
        cached.hash(),
        cached.shape().toString(),
        cached.tier(),
        cached.hits(),
        cached.rows(),
        cached.warmUpMillis(),
        1);
  }

  ShapeStatus plus(ShapeStatus other) {
    return new ShapeStatus(
        hash,
        shape,
        Collections.max(List.of(tier, other.tier)),
        hits + other.hits,
        rows + other.rows,
        Math.max(warmUpMillis, other.warmUpMillis),
        executors + other.executors);
  }

  /** In the JDK's own classes; see {@link Reporter}. */
  List<Object> toMessage() {
    return List.of(hash, shape, tier.name(), hits, rows, warmUpMillis);
  }

  static ShapeStatus fromMessage(List<?> fields) {
    return new ShapeStatus(
        (String) fields.get(0),
        (String) fields.get(1),
        Tier.valueOf((String) fields.get(2)),
        (Long) fields.get(3),
        (Long) fields.get(4),
        (Long) fields.get(5),
        1);
  }
}
