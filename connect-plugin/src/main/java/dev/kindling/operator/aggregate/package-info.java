/**
 * Every step of a hash aggregate, from batches to batches. Its buffers are Spark's, so either step
 * may be Spark's own.
 */
@NullMarked
package dev.kindling.operator.aggregate;

import org.jspecify.annotations.NullMarked;
