/** Removes fixed costs that a query pays however few rows it reads. */
@NullMarked
package dev.kindling.driver;

import org.jspecify.annotations.NullMarked;
