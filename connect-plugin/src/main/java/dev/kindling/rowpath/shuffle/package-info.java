/** Writes and reads the rows of Spark's shuffles, in Spark's format, with less work for each. */
@NullMarked
package dev.kindling.rowpath.shuffle;

import org.jspecify.annotations.NullMarked;
