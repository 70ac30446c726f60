/** Shuffles of batches, on whatever shuffle manager Spark has. See docs/internals/shuffles.md. */
@NullMarked
package dev.kindling.operator.exchange;

import org.jspecify.annotations.NullMarked;
