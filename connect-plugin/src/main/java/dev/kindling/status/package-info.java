/** The SQL functions that show what the engine holds and has done. */
@NullMarked
package dev.kindling.status;

import org.jspecify.annotations.NullMarked;
