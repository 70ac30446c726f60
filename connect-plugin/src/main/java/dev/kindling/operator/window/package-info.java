/**
 * Window functions, and the limit on each group's rows that Spark plans below a filter on a rank.
 */
@NullMarked
package dev.kindling.operator.window;

import org.jspecify.annotations.NullMarked;
