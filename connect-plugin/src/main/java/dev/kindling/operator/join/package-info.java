/**
 * Joins in columns. All of Spark's strategies become one: put a side in a table, and probe it with
 * the other.
 */
@NullMarked
package dev.kindling.operator.join;

import org.jspecify.annotations.NullMarked;
