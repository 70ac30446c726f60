/** Catalyst expressions to terms of kernel functions, or to the reason why there is none. */
@NullMarked
package dev.kindling.expression.translate;

import org.jspecify.annotations.NullMarked;
