/** Spark's {@code range} in columns, with the same rows in the same partitions. */
@NullMarked
package dev.kindling.source.range;

import org.jspecify.annotations.NullMarked;
