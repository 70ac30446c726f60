/**
 * Fast paths for the functions that have no lanes, in plain Java over vectors. Each takes the
 * everyday values, such as ASCII text, and leaves any other row to Spark's own routine.
 */
@NullMarked
package dev.kindling.expression.scalar;

import org.jspecify.annotations.NullMarked;
