/** Makes rows of the elements of arrays and maps: explode, posexplode, inline and stack. */
@NullMarked
package dev.kindling.operator.generate;

import org.jspecify.annotations.NullMarked;
