/**
 * Operators that only put partitions together, and touch no batch: {@code UNION ALL} and {@code
 * coalesce}.
 */
@NullMarked
package dev.kindling.operator.union;

import org.jspecify.annotations.NullMarked;
