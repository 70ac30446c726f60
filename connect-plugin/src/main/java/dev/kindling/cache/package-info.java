/**
 * The name under which users and Spark know the cache. The cache itself is in {@code source.cache}.
 */
@NullMarked
package dev.kindling.cache;

import org.jspecify.annotations.NullMarked;
