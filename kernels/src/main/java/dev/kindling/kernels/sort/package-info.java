/** Compares and sorts the rows of vectors in Spark's order. */
@NullMarked
package dev.kindling.kernels.sort;

import org.jspecify.annotations.NullMarked;
