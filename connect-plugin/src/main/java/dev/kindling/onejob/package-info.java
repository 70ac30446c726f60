/** Runs a whole query as one job, with no shuffle, broadcast or adaptive execution. */
@NullMarked
package dev.kindling.onejob;

import org.jspecify.annotations.NullMarked;
