/** The registry of rules. Each operator has a package below this one. */
@NullMarked
package dev.kindling.operator;

import org.jspecify.annotations.NullMarked;
