/**
 * Takes made-up queries through Spark while the driver is idle, so that the JIT compiles their way.
 */
@NullMarked
package dev.kindling.warmup;

import org.jspecify.annotations.NullMarked;
