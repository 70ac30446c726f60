/** Runs loops over a block: which arrays each one reads and writes, and in what order. */
@NullMarked
package dev.kindling.kernels.run;

import org.jspecify.annotations.NullMarked;
