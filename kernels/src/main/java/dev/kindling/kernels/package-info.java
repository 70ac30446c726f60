/** The engine: the cache of shapes that all clients share, their tiers, and warm-up. */
@NullMarked
package dev.kindling.kernels;

import org.jspecify.annotations.NullMarked;
