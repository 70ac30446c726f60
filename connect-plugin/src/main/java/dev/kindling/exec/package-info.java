/** The operators, and the loop that runs each block of their input on the best tier. */
@NullMarked
package dev.kindling.exec;

import org.jspecify.annotations.NullMarked;
