/** Decides which of Spark's operators move to kernels, and reports why the others do not. */
@NullMarked
package dev.kindling.plan;

import org.jspecify.annotations.NullMarked;
