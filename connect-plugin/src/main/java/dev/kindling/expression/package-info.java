/**
 * Evaluates Catalyst's expressions over batches: on kernels where there are some, and else with
 * Spark's own code.
 */
@NullMarked
package dev.kindling.expression;

import org.jspecify.annotations.NullMarked;
