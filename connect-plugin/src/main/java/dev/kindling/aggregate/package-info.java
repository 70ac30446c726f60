/** Partial aggregates over blocks. Their buffers are those that Spark's final aggregate merges. */
@NullMarked
package dev.kindling.aggregate;

import org.jspecify.annotations.NullMarked;
