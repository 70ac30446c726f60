/**
 * Repeats each row once for each of some projections: rollups, cubes, grouping sets, several
 * distincts and unpivots.
 */
@NullMarked
package dev.kindling.operator.expand;

import org.jspecify.annotations.NullMarked;
