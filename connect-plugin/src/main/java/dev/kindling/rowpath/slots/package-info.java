/** Keeps constants out of the source that Spark generates, so a new value compiles no class. */
@NullMarked
package dev.kindling.rowpath.slots;

import org.jspecify.annotations.NullMarked;
