/** Charges what operators keep to Spark's task memory manager, and spills it when that refuses. */
@NullMarked
package dev.kindling.memory;

import org.jspecify.annotations.NullMarked;
