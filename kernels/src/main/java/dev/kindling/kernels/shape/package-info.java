/** Shapes: expression graphs with ordinals for columns and slots for constants. */
@NullMarked
package dev.kindling.kernels.shape;

import org.jspecify.annotations.NullMarked;
