package dev.kindling.cache;

import dev.kindling.source.cache.PackedCacheSerializer;

/** Kindling's value for {@code spark.sql.cache.serializer}. */
public final class CacheSerializer extends PackedCacheSerializer {
  private static final long serialVersionUID = 1;
}
