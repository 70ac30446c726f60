/** Filters and projections. */
@NullMarked
package dev.kindling.operator.project;

import org.jspecify.annotations.NullMarked;
