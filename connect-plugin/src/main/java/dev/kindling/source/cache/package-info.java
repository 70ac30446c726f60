/** Kindling's format for cached tables: compact columns that kernels read a block at a time. */
@NullMarked
package dev.kindling.source.cache;

import org.jspecify.annotations.NullMarked;
