/** Kindling's format for cached tables: compact columns that kernels read a block at a time. */
@NullMarked
package dev.kindling.cache;

import org.jspecify.annotations.NullMarked;
