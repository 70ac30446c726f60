/** Limits, offsets and top-N. */
@NullMarked
package dev.kindling.operator.limit;

import org.jspecify.annotations.NullMarked;
