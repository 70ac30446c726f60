/** Sorts that are stable and spill, and what top-N and windows share with them. */
@NullMarked
package dev.kindling.operator.sort;

import org.jspecify.annotations.NullMarked;
