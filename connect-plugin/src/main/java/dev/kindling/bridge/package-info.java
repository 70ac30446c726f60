/**
 * The only bridges between Kindling's vectors and Spark's types, column vectors, rows and values.
 */
@NullMarked
package dev.kindling.bridge;

import org.jspecify.annotations.NullMarked;
