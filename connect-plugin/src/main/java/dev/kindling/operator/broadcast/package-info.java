/** Broadcasts of batches, which serve Kindling's joins and Spark's alike. */
@NullMarked
package dev.kindling.operator.broadcast;

import org.jspecify.annotations.NullMarked;
