/** Hash tables that number the keys of aggregates and joins, a batch at a time. */
@NullMarked
package dev.kindling.kernels.hash;

import org.jspecify.annotations.NullMarked;
