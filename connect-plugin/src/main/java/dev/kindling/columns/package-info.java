/** Moves values between Spark's column vectors and the kernels' columns. */
@NullMarked
package dev.kindling.columns;

import org.jspecify.annotations.NullMarked;
