/**
 * Evaluates in columns what one kernel cannot: a tree of fast paths, Spark's own routines and
 * smaller kernels, each a loop over the rows that reach it. Nothing in it is compiled.
 */
@NullMarked
package dev.kindling.expression.vectorized;

import org.jspecify.annotations.NullMarked;
