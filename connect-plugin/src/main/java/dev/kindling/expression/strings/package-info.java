/**
 * Strings with the binary collation. Kernels see what is measured of them, as derived columns, and
 * choose among them by number; on a dictionary, each distinct value is looked at once.
 */
@NullMarked
package dev.kindling.expression.strings;

import org.jspecify.annotations.NullMarked;
