/** The entry points that Spark loads by name. */
@NullMarked
package dev.kindling;

import org.jspecify.annotations.NullMarked;
